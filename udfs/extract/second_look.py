"""Features made from the first look's chances, for the page's type and for the second look."""

import numpy as np

from udfs.extract.features import Features, stack
from udfs.extract.words import DOTS, Floats


def among_peers(seen: Features, chance: Floats) -> Floats:
    """The mean chance of the blocks that have each block's role."""
    size = np.minimum(seen.page.size, 300) + 1
    means = seen.over_role(chance * size) / seen.over_role(size)
    # In a box of its own kind, such as a byline beside the story, a block has no peers.
    names = seen.page.box_name[seen.page.box]
    return np.where(np.bincount(names)[names] > 1, means, chance)


def whole_page(seen: Features, chance: Floats) -> Floats:
    """What each page's type is judged by, in turn: its likely main text, prose and claims."""
    page, blocks = seen.page, seen.page.blocks
    size = np.minimum(page.size, 1000)
    mass = chance * size
    near = (page.size + 20) * seen.past / (8 + seen.links_since + np.abs(page.past_headline))
    views = np.array([mass, np.minimum(near, 10)], np.float32)
    views /= blocks.spread(blocks.sum(views) + 1e-6)
    averages = [(views[:, span] @ seen.first_round[:, span].T).ravel() for span in blocks.slices]
    linked_heading = seen.is_heading & (page.link_share > 0.85) & (page.size > 20) & seen.past
    # The longest run of text that no link or heading breaks.
    run = ((page.link_share > 0.5) | seen.is_heading).cumsum() + blocks.page
    longest_run = blocks.max(np.bincount(run, mass * page.ends_sentence)[run])
    summed = [
        chance * page.punctuation,
        chance * seen.is_heading,
        linked_heading,
        page.last_kind == DOTS,
        page.link_share * page.size * (page.size > 30) / 50,
    ]
    page_mass = blocks.sum(mass)
    totals = np.log1p([page_mass / 50, longest_run / 50, *blocks.sum(np.array(summed))])
    by_headline = (page.past_headline >= -3) & (page.past_headline < 8) & (page.size < 100)
    byline = blocks.max((seen.text_cues > 0) & by_headline)
    shares = np.array([page_mass / (blocks.sum(size) + 1), blocks.max(chance)])
    columns = [np.array(averages), byline.T, totals.T, shares.T, page.claims]
    return np.concatenate(columns, axis=1, dtype=np.float32).ravel()


def second_round(seen: Features, chance: Floats, types: Floats) -> Floats:
    """What the first round made of each block's surroundings. `types` has a row for each page."""
    page, blocks, boxes = seen.page, seen.page.blocks, seen.page.boxes
    size = np.minimum(page.size, 1000) + 1
    mass = chance * size
    page_mass = blocks.sum(mass) + 1e-9
    total = blocks.spread(page_mass)
    weighed = np.array([mass, size])
    box_mass, box_size = page.in_boxes(weighed)
    votes = seen.votes(mass)
    of_box = np.array(
        [box_mass / (box_size + 1), box_mass / boxes.spread(page_mass), boxes.against_max(votes)],
        np.float32,
    )
    role_mass = seen.over_role(mass)
    mass_before = blocks.sum_before(mass) / total
    near = [side[0] / (side[1] + 1) for side in page.around(weighed, 3, 10)]
    last_heading = np.maximum.accumulate(np.where(seen.is_heading, page.order, blocks.start))
    rows = [
        chance,
        np.log((chance + 0.002) / (1.002 - chance)),
        *(of_box.take(holder, axis=1) for holder in page.holders),
        seen.towards_best(2 * box_mass - box_size),
        seen.towards_best(votes),
        role_mass / seen.over_role(size),
        role_mass / blocks.spread(np.maximum(blocks.max(role_mass), 1e-9)),
        np.sqrt(np.abs(mass_before)),
        np.sqrt(np.abs(1 - mass_before - mass / total)),
        *page.beside(chance[None]),
        *near,
        *seen.from_headline(mass * chance),
        blocks.spread(types.T),
        chance[last_heading],
        blocks.spread(np.log1p(page_mass)),
        blocks.against_max(chance),
    ]
    return stack(rows)
