"""The language of a page, judged from its text: templates often declare the wrong one."""

from udfs.extract.layout import IS_CODE, Layout
from udfs.language.detect import detect_language

_SAMPLE, _SAMPLE_LINES = 800, 8


def language_of(layout: Layout) -> str | None:
    """An ISO 639-1 code, or None for a page with next to no words."""
    root = layout.tree.root
    return detect_language(_sample(layout), (root and root.attrs.get("lang")) or "")


def _sample(layout: Layout) -> str:
    """The longest lines of the main text, or of the whole page if it has little."""
    lines = [layout.texts[i] for i in layout.kept if not layout.blocks[i].marks & IS_CODE]
    if sum(map(len, lines)) < 60:
        lines += [
            layout.title or "",
            *(b.text for b in layout.blocks[:100] if not b.marks & IS_CODE),
        ]
        lines += [] if layout.blocks else [layout.text]
    chosen = sorted(lines, key=len, reverse=True)[:_SAMPLE_LINES]
    return " ".join(line[: _SAMPLE // len(chosen)] for line in chosen)
