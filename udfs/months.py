"""Names of the months, in the forms that dates use."""

# January to December; a slash separates spellings. Slavic and Greek dates use the genitive.
_NAMES = {
    "en": "january/jan february/feb/febr march/mar april/apr may june/jun july/jul august/aug"
    " september/sep/sept october/oct november/nov december/dec",
    "de": "januar/jänner/jän februar/feber märz/maerz/mär/mrz april mai juni juli august"
    " september oktober/okt november dezember/dez",
    "fr": "janvier/janv février/fevrier/févr/fevr/fév mars avril/avr mai juin juillet/juil/juill"
    " août/aout/aoû septembre octobre novembre décembre/decembre/déc",
    "es": "enero/ene febrero marzo abril/abr mayo junio julio agosto/ago septiembre/setiembre"
    " octubre noviembre diciembre/dic",
    "pt": "janeiro fevereiro/fev março/marco abril/abr maio/mai junho julho agosto/ago"
    " setembro/set outubro/out novembro dezembro/dez",
    "it": "gennaio/gen febbraio marzo aprile maggio/mag giugno/giu luglio/lug agosto/ago"
    " settembre/set ottobre/ott novembre dicembre/dic",
    "ca": "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "nl": "januari februari maart/mrt april mei juni juli augustus september oktober/okt"
    " november december",
    "sv": "januari februari mars april maj juni juli augusti september oktober/okt november"
    " december",
    "da": "januar februar marts april maj juni juli august september oktober/okt november december",
    "no": "januar februar mars april mai juni juli august september oktober/okt november"
    " desember/des",
    "fi": "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta"
    " syyskuuta lokakuuta marraskuuta joulukuuta",
    "pl": "stycznia/styczeń/sty lutego/luty/lut marca/marzec kwietnia/kwiecień/kwi maja/maj"
    " czerwca/czerwiec/cze lipca/lipiec/lip sierpnia/sierpień/sie września/wrzesień/wrz"
    " października/październik/paź listopada/listopad/lis grudnia/grudzień/gru",
    "cs": "ledna/leden února/únor března/březen dubna/duben května/květen června/červen"
    " července/červenec srpna/srpen září října/říjen listopadu prosince/prosinec",
    "hu": "január február március/márc április/ápr május/máj június/jún július/júl augusztus"
    " szeptember/szept október/okt november december",
    "ro": "ianuarie/ian februarie martie aprilie mai iunie/iun iulie/iul august septembrie"
    " octombrie noiembrie decembrie",
    "tr": "ocak/oca şubat/şub mart nisan/nis mayıs haziran/haz temmuz/tem ağustos/ağu eylül/eyl"
    " ekim/eki kasım/kas aralık/ara",
    "el": "ιανουαρίου/ιαν φεβρουαρίου/φεβ μαρτίου/μαρ απριλίου/απρ μαΐου/μαίου/μαϊ ιουνίου/ιουν"
    " ιουλίου/ιουλ αυγούστου/αυγ σεπτεμβρίου/σεπ οκτωβρίου/οκτ νοεμβρίου/νοε δεκεμβρίου/δεκ",
    "ru": "января/январь/янв февраля/февраль/фев/февр марта/март/мар апреля/апрель/апр мая/май"
    " июня/июнь/июн июля/июль/июл августа/август/авг сентября/сентябрь/сен/сент"
    " октября/октябрь/окт ноября/ноябрь/ноя/нояб декабря/декабрь/дек",
    "uk": "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "id": "januari februari maret april mei juni juli agustus september oktober november desember",
    "ar": "يناير فبراير مارس أبريل/ابريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
    "zh": "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
}

_BY_LANGUAGE = {
    language: {
        name: month for month, forms in enumerate(names.split(), 1) for name in forms.split("/")
    }
    for language, names in _NAMES.items()
}
MONTHS = {name: month for names in _BY_LANGUAGE.values() for name, month in names.items()}


def is_surely_a_month(word: str, language: str | None) -> bool:
    """Whether a month's name can be trusted with only one number beside it.

    Short names are ordinary words elsewhere: "3 may apply", "5 out of 6", "set 2".
    """
    name = word.lower()
    if name in _BY_LANGUAGE["en"]:
        return word[0].isupper() or (name not in ("may", "march") and language != "en")
    if language in _BY_LANGUAGE and name in _BY_LANGUAGE[language]:
        return True
    return language != "en" and (len(name) > 3 or not name.isascii() or name in ("mai", "okt"))
