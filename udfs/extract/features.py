"""What the block classifier sees. Each matrix has a row per feature and a column per block."""

from dataclasses import dataclass

import numpy as np

from udfs.extract.cues import NAME_CUE_OF_SLOT, NAME_CUES, TEXT_CUE_OF_SLOT, TEXT_CUES
from udfs.extract.outline import TAG_GROUPS, Outline
from udfs.extract.words import COLON, DIGIT, DOTS, UPPER, Floats, Ints, Words

_MARK_BITS = (1 << np.arange(6))[:, None]
_HOLDER_SHARES = np.array([[1], [1 / 2], [1 / 4]])
_FOLDED_SLOTS = 1 << 13  # a headline has few words, so a small table seldom collides
_TELLING_KINDS = np.array([UPPER, *range(DIGIT, DOTS)])  # capitals, digits and punctuation
_NEVER_OPENED = 200  # a section that a page lacks counts as opening so many blocks before it
_OWN_TAGS = np.arange(7)[:, None]
_HEADINGS = np.array([tags.startswith("h") and tags != "header" for tags in (*TAG_GROUPS, "")])
_SECTION_CUES = [list(TEXT_CUES).index(cue) for cue in ("related", "comment", "byline", "legal")]
_THREAD_CUES = [list(NAME_CUES).index(cue) for cue in ("body", "comment", "post", "shop")]


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Fitted weights by word slot: above zero speaks for main text."""

    names: Floats
    words: Floats


def _cue_counts(words: Words, cue_of_slot: np.ndarray, cues: int, owners: int) -> Ints:
    cells = cue_of_slot.take(words.slot).astype(np.intp) * owners + words.owner
    return np.bincount(cells, minlength=(cues + 1) * owners).reshape(-1, owners)[1:]


def _weigh(words: Words, weights: Floats, owners: int) -> Floats:
    total = np.bincount(words.owner, weights.take(words.slot), owners)
    return total / np.sqrt(np.bincount(words.owner, minlength=owners) + 1)


class Features:
    """What the first look sees of each block, and the measures that the second reuses."""

    def __init__(self, page: Outline, lexicon: Lexicon) -> None:
        self.page = page
        self._page_prose = page.blocks.sum(page.prose)
        self.prose = page.prose / page.blocks.spread(self._page_prose + 1)
        self.log_size = np.log1p(page.size)
        self.word_score = _weigh(page.words, lexicon.words, page.count)
        self.name_score = _weigh(page.name_parts, lexicon.names, page.name_count)
        self.text_cues = _cue_counts(page.words, TEXT_CUE_OF_SLOT, len(TEXT_CUES), page.count)
        self.is_heading = _HEADINGS[page.tag]
        self.on_subject = self._on_subject()
        summed = [self.prose, page.size, page.unlinked, page.ends_sentence, self.is_heading]
        self.box_sums = page.in_boxes(np.array([*summed, page.described, self.on_subject]))
        self.past = (page.past_headline > 0) | page.blocks.spread(page.is_headless)
        links = (page.link_share > 0.85).cumsum()
        self.links_since = np.abs(links - page.blocks.spread(links[page.headlines]))
        headline = page.boxes.spread(page.headlines)
        self.around_headline = (page.box_start <= headline) & (headline < page.box_end)
        self.meeting = self._meeting()
        depth = page.box_depth[self.meeting]
        self._depths = int(depth.max()) + 1
        self._meeting_cell = page.blocks.page * self._depths + depth  # in a table with a row a page
        self._nearness = np.where(self.past, 8, 0.8) / (8 + self.links_since)
        self._nearness *= 1 + 2 * page.described
        self.name_cues, self.tags_above, ancestry = self._ancestry()
        # Blocks with the same depth, tag and parent's class play the same part in a template.
        role = page.box_name[page.box_parent[page.box]] * 64 + page.depth % 64
        role = role * 32 + page.tag
        self.role = np.sort(role).searchsorted(role)  # small numbers, with gaps
        self._towards: dict[bytes, Floats] = {}
        rows = [*self._own(), *ancestry, *self._holders(), *self._place(), *self._neighbours()]
        self.first_round = stack(rows)

    def _on_subject(self) -> Floats:
        """How much of each block's wording is the headline's, rarer words counting for more."""
        page, words = self.page, self.page.words
        folded = page.word_page * _FOLDED_SLOTS + (words.slot & (_FOLDED_SLOTS - 1))
        wanted = np.zeros((len(page.headlines), _FOLDED_SLOTS), bool)
        wanted[page.subject.owner, page.subject.slot % _FOLDED_SLOTS] = True
        hits = wanted.take(folded).nonzero()[0]
        shared = folded[hits]
        rarity = 1 / np.sqrt(np.bincount(shared)[shared])
        return np.minimum(np.bincount(words.owner[hits], rarity, page.count), 2)

    def _meeting(self) -> Ints:
        """For each block, the smallest box that holds both it and the headline."""
        page = self.page
        nested = self.around_headline.nonzero()[0]  # page by page, from the outside in
        starts = page.box_start[nested]
        begun = starts.searchsorted(page.order, "right")
        # Their ends fall within a page, so each page is mirrored to put them all in order.
        mirror = page.blocks.start + page.blocks.end
        unfinished = (mirror[starts] - page.box_end[nested]).searchsorted(mirror - page.order)
        return nested[np.minimum(begun, unfinished) - 1]

    def from_headline(self, mass: Floats) -> list[np.ndarray]:
        """Main text is the first mass of text after the headline, more often than the largest."""
        page = self.page
        after = mass * self.past
        between = page.blocks.sum_before(after)
        votes = self.votes(mass * self._nearness / (1 + between / 600))
        # What lies nearer to the headline in the tree than this block does.
        by_depth = np.bincount(self._meeting_cell, after, len(page.headlines) * self._depths)
        by_depth = by_depth.reshape(-1, self._depths).cumsum(axis=1)
        nearer = np.log1p(np.abs(by_depth[:, -1:] - by_depth) / 100)
        return [
            self.towards_best(votes),
            page.boxes.against_max(votes)[page.holders[0]],
            np.log1p(between / 100),
            nearer.take(self._meeting_cell),
        ]

    def _own(self) -> list[np.ndarray]:
        page = self.page
        return [
            self.log_size,
            np.minimum(page.size, 400),
            page.link_share,
            page.link_share > 0.85,
            np.log1p(page.anchors),
            np.log1p(page.punctuation),
            page.ends_sentence,
            page.last_kind == COLON,
            page.last_kind == DOTS,
            np.sqrt(page.kind_share.take(_TELLING_KINDS, axis=0)),
            (page.marks & _MARK_BITS) > 0,
            page.tag == _OWN_TAGS,
            page.first_copy != page.order,
            np.log(np.bincount(page.first_copy)[page.first_copy]),
            self.word_score,
            np.minimum(self.text_cues, 4) * (40 / (40 + np.minimum(page.size, 160))),
            page.described,
            self.on_subject,
        ]

    def _ancestry(self) -> tuple[Floats, Floats, list[np.ndarray]]:
        page = self.page
        # A box around all of the page's prose cannot be its sidebar, whatever it is called.
        narrow = 1.05 - self.box_sums[0] ** 2
        counts = _cue_counts(page.name_parts, NAME_CUE_OF_SLOT, len(NAME_CUES), page.name_count)
        name_cues = counts > 0
        cued = name_cues.take(page.box_name, axis=1).ravel().nonzero()[0]
        rows, boxes = np.divmod(cued, len(narrow))
        cues = page.over_ancestors(boxes, rows, narrow[boxes], len(NAME_CUES))
        cues = np.minimum(cues + name_cues.take(page.inline_name, axis=1), 1.5)

        every = np.arange(len(narrow))
        tags = page.over_ancestors(every, page.box_tag, np.ones(len(narrow)), len(TAG_GROUPS) + 1)
        tags = np.minimum(tags[4:-1], 2)
        score = self.name_score[page.box_name]
        signed = page.over_ancestors(
            np.concatenate([every, every]),
            np.concatenate([score > 0, (score > 0) + 2]).astype(np.intp),
            np.concatenate([np.abs(score) * narrow, score * score]),
            4,
        )
        own = [score[page.box], score[page.box_parent[page.box]], self.name_score[page.inline_name]]
        return cues, tags, [cues, tags, np.sqrt(np.abs(signed)), *own]

    def _holders(self) -> list[np.ndarray]:
        page = self.page
        prose, size, unlinked, sentences, headings, described, on_subject = self.box_sums
        held = np.maximum(page.box_end - page.box_start, 1)
        votes = self.votes(self.prose)
        of_box = np.array(
            [
                np.sqrt(np.abs(prose)),
                unlinked / (size + 1),
                np.log1p(np.abs(size) / held),
                np.log(held),
                sentences / held,
                headings / held,
                page.boxes.against_max(votes),
                self.name_score[page.box_name],
                self.around_headline,
                described > 0.5,
                on_subject / held,
            ],
            np.float32,
        )
        first = page.holders[0]
        peers = self.over_role(None)
        return [
            *(of_box.take(holder, axis=1) for holder in page.holders),
            (page.order - page.box_start[first] + 0.5) / held[first],
            page.depth - page.box_depth[first] > 1,
            self.towards_best(votes),
            np.sqrt(self.over_role(self.prose)),
            self.over_role(page.link_share) / peers,
            np.log(peers),
        ]

    def over_role(self, values: Floats | None) -> np.ndarray:
        """For each block, the sum over the blocks that have its role, or their number."""
        return np.bincount(self.role, values)[self.role]

    def votes(self, mass: Floats) -> np.ndarray:
        """Give each block's mass to its holders, most to the nearest."""
        weights = (_HOLDER_SHARES * mass).ravel()
        return np.bincount(self.page.holders.ravel(), weights, len(self.page.box_start))

    def towards_best(self, merit: np.ndarray) -> Floats:
        """Where each block lies against its page's best box. Most merits pick the same one."""
        page = self.page
        boxes = page.boxes.argmax(merit)
        if (key := boxes.tobytes()) not in self._towards:
            of_box = np.array([page.box_start[boxes], page.box_end[boxes], page.box_depth[boxes]])
            start, end, depth = page.blocks.spread(of_box)
            inside = (start <= page.order) & (page.order < end)
            deeper = np.abs(page.depth - depth) * inside
            rows = np.array([inside, start - page.order, page.order + 1 - end, deeper], np.float32)
            np.log1p(np.maximum(rows[1:], 0), out=rows[1:])
            self._towards[key] = rows
        return self._towards[key]

    def _place(self) -> list[np.ndarray]:
        page, blocks = self.page, self.page.blocks
        whole_page = [
            page.is_headless,
            np.log1p(self._page_prose),
            np.log(blocks.lengths),
            *blocks.sum(self.name_cues.take(_THREAD_CUES, axis=0) * self.prose),
        ]
        return [
            self.past,
            page.past_headline == 0,
            self.past * np.log1p(np.abs(page.past_headline)),
            np.log1p(self.links_since),
            *self.from_headline(page.prose),
            np.sqrt(np.abs(self.box_sums[0][self.meeting])),
            blocks.sum_before(self.prose),
            np.sqrt(self.prose),
            (page.order - blocks.start) / (blocks.end - blocks.start),
            8 / (8 + self._since_sections()),
            blocks.spread(np.array(whole_page, np.float32)),
        ]

    def _since_sections(self) -> Ints:
        """A short line such as "Related" or "Comments" opens a section that runs on after it."""
        page = self.page
        opens = (self.text_cues.take(_SECTION_CUES, axis=0) > 0) & ((page.size < 45) & self.past)
        gaps = page.blocks.page * _NEVER_OPENED  # so that none runs on into the next page
        opened = np.where(opens, page.order + gaps, page.blocks.start + gaps - _NEVER_OPENED)
        return page.order + gaps - np.maximum.accumulate(opened, axis=1)

    def _neighbours(self) -> list[np.ndarray]:
        page = self.page
        told = np.array(
            [self.log_size, page.link_share, page.ends_sentence, self.word_score, self.is_heading]
        )
        return [*page.beside(told), *page.around(told[:3], 4)]


def stack(rows: list[np.ndarray]) -> Floats:
    return np.concatenate([row if row.ndim == 2 else row[None] for row in rows], dtype=np.float32)
