"""News agencies, whose names are a credit wherever they sign a story."""

from udfs.extract.titles import comparable

# Each agency's names, and then its own sites.
_AGENCIES = (
    "AP, Associated Press, 美联社, 美聯社: apnews.com ap.org",
    "Reuters, Thomson Reuters, 路透, 路透社: reuters.com",
    "AFP, Agence France-Presse, 法新社: afp.com",
    "Xinhua, 新华社, 新華社, 新华网, 新華網: news.cn xinhuanet.com",
    "中新社, 中新网, 中国新闻网, 中国新闻社: chinanews.com chinanews.com.cn",
    "中央社, 中央通訊社: cna.com.tw focustaiwan.tw",
    "Bloomberg, Bloomberg News, 彭博社: bloomberg.com",
    "UPI, United Press International: upi.com",
    "PA Media, Press Association: pa.media",
    "Canadian Press: thecanadianpress.com",
    "AAP, Australian Associated Press: aap.com.au",
    "PTI, Press Trust of India: ptinews.com",
    "IANS: ians.in",
    "ANI: aninews.in",
    "dpa, Deutsche Presse-Agentur: dpa.com",
    "epd: epd.de",
    "KNA: kna.de",
    "SID: sid.de",
    "APA: apa.at",
    "SDA, Keystone-SDA: keystone-sda.ch",
    "EFE: efe.com",
    "Europa Press: europapress.es",
    "ANSA: ansa.it",
    "ANP: anp.nl",
    "NTB: ntb.no",
    "Ritzau: ritzau.dk",
    "Lusa: lusa.pt",
    "TASS: tass.com tass.ru",
    "Interfax: interfax.com interfax.ru",
    "Anadolu Agency: aa.com.tr",
    "Kyodo, Kyodo News, 共同社: kyodonews.net",
    "Yonhap, 韩联社: yna.co.kr",
    "Bernama: bernama.com",
    "PRNewswire: prnewswire.com",
    "Business Wire: businesswire.com",
    "Globe Newswire: globenewswire.com",
)
_SITES = {
    comparable(name): sites.split()
    for names, sites in (agency.split(":") for agency in _AGENCIES)
    for name in names.split(",")
}


def agency_sites(name: str) -> list[str]:
    """The sites of the agency with this name, and none if it is no agency."""
    return _SITES.get(comparable(name).removeprefix("the"), [])
