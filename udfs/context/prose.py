"""A text's prose, apart from its code, and whether its subject is computing."""

import re
from dataclasses import dataclass
from functools import cached_property

from udfs.language.han import simplify, tag_words

# Signs of code. Each alternative starts with one fixed character, which lets `re` skip other text.
_MARK = re.compile(
    r"""\{(?:(?<![^\n\ ]..)|(?=[;),]*$)) | \}(?:(?<![^\n\ ]..)|(?=[;),]*$))
    | =(?<=[\w\ =!<>:+)\]]=) | ::(?=[\w<]) | ->
    | _(?<=[A-Za-z]_)(?=[A-Za-z0-9]) | \((?<=[a-z!>]\()(?=[)"'&$@]|[a-z]\w*[.,(_]|\w+\)[;.{]\S)
    | ;(?<=[)\]"'];)$ | </\w | /> | &&|\|\| | \$(?=[{(a-z]) | --(?<=\ --)[a-z]{2}
    | \.(?<=[a-z]{2}\.)[a-z]{2,}\.[A-Za-z]{2} | `(?<!`.)\w[^`'\n]{0,60}`
    | \n[\ \t]*(?: \$\  | //|/\* | \#include | (?:import|package|from)\ [\w.*]+(?:;|$|\ import)
        | (?:SELECT|INSERT\ INTO|CREATE\ TABLE|ALTER\ TABLE|mysql>|sudo
            |public|private|@[a-z]+)\  )""",
    re.VERBOSE | re.MULTILINE,
)
_PLAIN_WORD = re.compile(r"(?<!\S)[A-Za-z][a-z]*[,.:]?(?!\S)|[\u3400-\u9fff]{1,2}")
_COMMENT = re.compile(r"(?:^|\s)(?://|/\*|# ).*")
_ASCII_RUN = re.compile(r"`[^`\n]{1,60}`|[!#-&*-9=@-Z\\^_a-z~]++(?:[:(]+[!#-&()*-9=@-Z_a-z~]++)*")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]+")
# A line is code if it has fewer plain words than this for each mark.
_WORDS_PER_MARK = 4
# A line that follows code is more of it if it is indented, or this short and before more code.
_SHORT_LINE = 4
_MIN_CODE_LINES = 3
# Words of programming that have next to no other use.
_COMPUTING_WORDS = frozenset(
    str.split(
        "api apis sdk compiler compilers compile runtime github git gitlab repo linux ubuntu unix "
        "sql mysql postgres postgresql json xml yaml html css javascript typescript php kubernetes "
        "docker jvm jdk scala golang programming programmer programmers backend frontend async "
        "debugging debugger config cli codebase plugin plugins devops changelog bugfix apache "
        "syntax boolean integer serialization dependencies refactoring namespace npm maven ide "
        "developers database databases server servers software coding python"
    )
)
_MARKS_AS_SPACES = bytes.maketrans(b",.?!()", b" " * 6)
_COMPUTING_CHINESE = re.compile(
    "代码|函数|变量|编译|编程|源码|服务器|数据库|开发者|程序员|配置文件|命令行|字符串|线程|插件|接口|脚本"
)
# A text is about computing if it has 3 different ones, plus one for every 8,000 characters.
_MIN_COMPUTING_WORDS, _CHARACTERS_PER_COMPUTING_WORD = 3, 8000


@dataclass(frozen=True)
class Prose:
    text: str  # with blanks in place of code, so that offsets hold
    code_words: frozenset[str] = frozenset()
    code_lines: int = 0

    @cached_property
    def simplified(self) -> str:
        return self.text if self.text.isascii() else simplify(self.text)

    @cached_property
    def segments(self) -> list[tuple[str, str]]:
        """Chinese words in simplified characters, each with jieba's tag. They tile the text."""
        return tag_words(self.simplified)

    @cached_property
    def is_about_computing(self) -> bool:
        spaced = self.text.encode("ascii", "replace").lower().translate(_MARKS_AS_SPACES).decode()
        found = len(_COMPUTING_WORDS.intersection(spaced.split()))
        found += len(set(_COMPUTING_CHINESE.findall(self.text)))
        needed = _MIN_COMPUTING_WORDS + len(self.text) // _CHARACTERS_PER_COMPUTING_WORD
        return self.code_lines >= _MIN_CODE_LINES or found >= needed


def prose_of(text: str) -> Prose:
    marks: dict[int, int] = {}
    line = done = 0
    for mark in _MARK.finditer(f"\n{text}"):
        line += mark.string.count("\n", done, mark.end())
        marks[line - 1] = marks.get(line - 1, 0) + 1
        done = mark.end()
    if not marks:
        return Prose(text)
    lines = text.split("\n")
    is_code = _code_lines(lines, marks)
    code = [lines[at] for at in is_code]

    def blank(run: re.Match[str]) -> str:
        if not _MARK.search(run[0]):
            return run[0]
        code.append(run[0])
        # The star keeps the words on either side apart, and a sentence keeps its full stop.
        return "*".ljust(len(run[0].rstrip(".,"))) + run[0][len(run[0].rstrip(".,")) :]

    for at in is_code:
        lines[at] = " " * len(lines[at])
    for at in marks.keys() - is_code:
        lines[at] = _ASCII_RUN.sub(blank, lines[at])
    return Prose("\n".join(lines), frozenset(_IDENTIFIER.findall(" ".join(code))), len(is_code))


def _code_lines(lines: list[str], marks: dict[int, int]) -> set[int]:
    def plain_words(at: int) -> int:
        return len(_PLAIN_WORD.findall(_COMMENT.sub("", lines[at])))

    marked = {at for at, count in marks.items() if plain_words(at) < _WORDS_PER_MARK * count}
    found = set(marked)
    for first in marked:
        at = first + 1
        while at < len(lines) and at not in marked:
            is_between = at + 1 in marked and plain_words(at) < _SHORT_LINE and lines[at].isascii()
            if lines[at][:1].strip() and not is_between:
                break
            if lines[at].strip():
                found.add(at)
            at += 1
    return found
