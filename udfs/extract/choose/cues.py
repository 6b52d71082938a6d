"""Words that tell what a block or box is for. The fitted model decides what each is worth.

The lists carry what the fitting data is too small or too English to teach.
"""

import numpy as np
from numpy.typing import NDArray

from udfs.compiled.pages import word_slots
from udfs.extract.words import SLOTS, STEM

NAME_CUES = {
    "body": "article articlebody story storybody entry blogpost prose richtext rich wysiwyg "
    "markdown artibody zhengwen editor trs paragraph",
    "content": "content body text txt main post detail cont con cnt",
    "comment": "comment comments commentlist disqus respond kommentar kommentare pinglun cmt",
    "post": "postmessage floor reply replies message answer thread topic forum "
    "postbody cooked bbs question",
    "related": "related relate recommend recommended recirc trending popular outbrain taboola "
    "more teaser similar latest recent hot xgxw tuijian rank next prev previous readmore",
    "menu": "nav navbar navigation menu breadcrumb breadcrumbs crumb crumbs pagination pager toc "
    "navbox tabs dropdown topbar toolbar masthead",
    "side": "aside sidebar side rail widget complementary secondary",
    "footer": "footer foot copyright contentinfo disclaimer legal "
    "references reflist disclosure bottom",
    "share": "share sharing social tools print follow addthis sharedaddy tags",
    "caption": "caption figcaption figure credit credits photo image img pic picture gallery "
    "slideshow cutline media video player",
    "byline": "author byline bio meta date time timestamp dateline info source published signature",
    "promo": "ad ads advert advertisement sponsor sponsored promo banner newsletter subscribe "
    "signup subscription cta paywall donate",
    "overlay": "modal popup dialog cookie cookies consent gdpr overlay login form button tooltip",
    "hidden": "gutter lineno linenos undisplayed hidden hide sr noscript",
    "code": "highlight code hljs",
    "summary": "summary standfirst dek deck subtitle subhead excerpt lead intro abstract desc",
    "shop": "product price cart sku shop collection variant",
    "quote": "blockquote quote tweet pullquote",
    "card": "card item grid tile list carousel slider swiper",
}
TEXT_CUES = {
    "related": "related recommended trending popular also previous next ähnliche weiterlesen "
    "lesen aussi relacionadas relacionados leia correlati 相关 相關 推荐 推薦 延伸 热门 熱門 "
    "阅读 閱讀 一篇 更多 関連 관련",
    "comment": "comment comments reply replies responses kommentar kommentare commentaires "
    "comentarios comentários commenti 评论 評論 留言 回复 回應 跟帖 コメ 댓글",
    "credit": "photo photograph image credit getty caption pictured illustration foto bild "
    "图片 圖片 供图 摄影 攝影 料图 写真 사진",
    "byline": "posted published updated author editing reporting contributed editor autor "
    "编辑 編輯 责编 责任 来源 來源 作者 校对 审核 发布 發布 标题",
    "promo": "subscribe newsletter sign click follow email inbox download app advertisement "
    "sponsored affiliate donate anzeige abonnieren publicité publicidad 点击 點擊 订阅 訂閱 "
    "扫码 维码 关注 下载 下載 广告 廣告 登录 注册",
    "share": "share facebook twitter pinterest whatsapp linkedin print tags teilen partager "
    "compartir 分享 打印 列印 收藏 微博 微信 字号 字体 关闭 标签 键词",
    "time": "ago am pm min read views uhr 小时 分钟 天前 表于 浏览",
    "legal": "© copyright rights reserved privacy cookies terms disclaimer redistributed "
    "impressum datenschutz 版权 版權 转载 轉載 免责 免責 声明 聲明 授权 侵权 "
    "本网 本站 注明 观点 立场 仅供 本文 본사 금지",
    "month": "january february march april june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec januar februar märz juni juli oktober "
    "dezember janvier février mars avril juin juillet enero febrero marzo abril",
    "by": "by written von par por 记者 記者 报道 報導",
    "sales": "we our us call contact quote services service schedule trusted request today",
    "shop": "cart price shipping sale stock buy shop reviews sort filter items",
    "speech": "said says told according sagte selon dijo disse 表示 指出 认为 認為 据悉 介绍",
}


def _table(cues: dict[str, str], stems: bool) -> NDArray[np.uint8]:
    """The cue of each word slot, counted from 1."""
    table = np.zeros(SLOTS, np.uint8)
    for number, listed in enumerate(cues.values(), 1):
        words = listed.split()
        if stems:
            words += [word[:STEM] for word in words] + [w[-STEM:] for w in words if len(w) < 9]
        slots = word_slots(" ".join(words))
        table[slots[table[slots] == 0]] = number
    return table


class Cues:
    """As the compiled features take them."""

    of_names, name_count = _table(NAME_CUES, stems=True), len(NAME_CUES)
    of_words, word_count = _table(TEXT_CUES, stems=False), len(TEXT_CUES)
    # Those that open a section of a page, and those that tell a thread or a shop from a story.
    of_sections = np.array(
        list(map(list(TEXT_CUES).index, ("related", "comment", "byline", "legal")))
    )
    of_threads = np.array(list(map(list(NAME_CUES).index, ("body", "comment", "post", "shop"))))
