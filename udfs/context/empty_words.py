"""Words and lines that say nothing of what a text is about."""

import re

# Days and months are in `times`, and titles say nothing.
EVERYDAY = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|(?:jan|febr)uary|march|april|june|july"
    r"|august|(?:septem|octo|novem|decem)ber|[今去明昨][天日年]|.{1,2}月|(?:星期|周)."
    r"|(?:jan|feb|aug|sept?|oct|nov|dec|mr|mr?s|dr|[ap]\.?m|etc|e\.g|i\.e|vs)\.?"
)
# A keyword only as the last word of a phrase, such as "stock option". First come the words of a
# page's furniture, and then those that would fit any subject.
EMPTY = frozenset(
    str.split(
        "advertisement article author blog click comment comments copyright editor getty image "
        "link newsletter page photo post posts reader reply reuters ap afp subscribe subscriber "
        "tweet url website http https www com org html pdf faq spokesman spokeswoman spokesperson "
        "statement amount approach area aspect bit case cent cons day detail end example fact "
        "feature hour idea information instance issue item kind level list lot min minute month "
        "need note number one option part people percent person place point problem pros question "
        "reason result section situation sort step stuff thank thanks thing time tip type use way "
        "week year new good best great better other many more first last next same such different "
        "few own able make get go take see say know want look come give find try let put keep "
        "like include researcher "
        "编辑 作者 来源 本报 本文 文章 图片 原文 链接 点击 版权 转载 小编 网友 新华社 新华网 "
        "中新网 央视 记者 消息 通讯员 据悉 方式 方法 内容 过程 时间 部分 地方 东西 事情 原因 "
        "结果 工作 活动 例子 步骤 操作 使用 通过 实现 提供 开展 推动 推进 加强 发展 建设 重要 "
        "基本 一定 大家 自己 现场 人员 工作人员 负责人 情况下 方面 一下 这里 下面 上面 如下 同时 "
        "现在 当时 近日 日前 此次 本次 小时 分钟 期间 当地 全国 先生 女士 能力 水平 条件 基础 "
        "作用 效果 重点 进一步 发现 知道 觉得 可能性 实际上 亿元 万元 美元 同比 产生 发生 存在 "
        "进入 得到 完成 继续 建议 希望 看到 带来 本报讯 主任 教授 局长 最低 最高 年内 自动 "
    )
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]{0,6}"
_IN_BRACKETS = (
    r"[^（(【）)】\n]{0,12}(?:记者|通讯员|编辑|报导|报道|来源|作者)[^）)】\n]{0,40}[）)】]"
)
# Each alternative starts with one fixed character, which lets `re` skip other text.
_BYLINE = re.compile(
    rf"\n(?:{_MONTH} \d\d?, \d{{4}} [-·|•] |©|Copyright "
    r"|\(?(?:By|BY|Written by|Posted (?:by|on|in)|Reporting by) [A-Z](?![^\n]*[a-z]{3}\.(?:\s|$))"
    r"|(?:Photo|Image|Source|Credit|Tags|Related|Read more|READ MORE|Author)s?:)[^\n]{0,200}"
    r"|\n[（(【]?(?:责任编辑|责编|编辑|来源|作者|原标题|审核|校对|监制|文|图|摄影?)"
    r"[ ：:/|丨][^\n。]{0,60}"
    rf"|（{_IN_BRACKETS}|\({_IN_BRACKETS}|【{_IN_BRACKETS}"
    r"|记者 ?[^\s，。]{2,3}(?: [^\s，。]{2,3}){0,2} ?(?:报道|报导|摄)"
)


def bylines(text: str) -> list[tuple[int, int]]:
    """The spans of bylines and credits."""
    return [(max(0, found.start() - 1), found.end() - 1) for found in _BYLINE.finditer(f"\n{text}")]
