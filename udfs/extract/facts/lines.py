"""The lines around an article where a byline or a credit may be."""

from udfs.extract.dates.position import Positions
from udfs.extract.facts.names import count_plain_words
from udfs.extract.layout import Layout

# In blocks: before the headline or the body, after the headline, and around the body's end.
_BEFORE, _AFTER_HEADLINE, _INTO_BODY, _BEFORE_END, _AFTER_END = 8, 14, 3, 2, 12
_SURELY_THE_BYLINE = 3
# In characters: enough to meet an article's topics, and quick to search.
_PROSE = 20_000
_OF_OTHER_THINGS = frozenset({"in_comments", "in_teasers", "in_figure", "beside_link"})


class Lines(Positions):
    """`top` has the blocks around the headline, likeliest first; `bottom` those around the end."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.prose = layout.text[:_PROSE]
        top: list[int] = []
        if self.headline is not None:
            top += self._span(self.headline + 1, self.headline + _AFTER_HEADLINE)
            top += reversed(self._span(self.headline - _BEFORE, self.headline))
        if self.first is not None:
            top += self._span(self.first - _BEFORE, self.first + _INTO_BODY)
        self.top = [index for index in dict.fromkeys(top) if index != self.headline]
        last = self.last
        self.bottom = (
            range(0) if last is None else self._span(last - _BEFORE_END, last + _AFTER_END)
        )

    def _span(self, start: int, end: int) -> range:
        return range(max(0, start), min(len(self.blocks), end))

    def is_a_phrase(self, name: str) -> bool:
        """Whether the text has its words in lower case, which shows "Budget Travel" is no name."""
        return count_plain_words(name, self.prose) >= min(2, name.count(" ") + 1)

    def belongs_to_article(self, index: int) -> bool:
        """False for a line of a comment, a teaser or a caption."""
        # A byline's box may have a class such as "card", and link to a section as a teaser would.
        if self._is_by_the_headline(index):
            box, place = self.boxes[self.blocks[index].box], self.describe(index)
            # Some sites set the byline as a quotation. A quotation's <footer> names its speaker.
            tag = self.boxes[box.parent].tag if box.tag == "p" else box.tag
            is_set_as_a_quote = tag == "blockquote"
            return "in_comments" not in place and (is_set_as_a_quote or "in_figure" not in place)
        return _OF_OTHER_THINGS.isdisjoint(self.describe(index))

    def is_in_a_sidebar(self, index: int) -> bool:
        return not self._is_by_the_headline(index) and "in_sidebar" in self.describe(index)

    def _is_by_the_headline(self, index: int) -> bool:
        return self.headline is not None and 0 < index - self.headline <= _SURELY_THE_BYLINE
