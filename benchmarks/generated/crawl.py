"""Generate a crawl: `python -m benchmarks.generated.crawl EVAL_DIR OUT_DIR --pages N`.

Each site has the markup of a real news page, with its article cut out. Articles are spliced from
short runs of real prose, so they read like text to the stages and are copies only where meant.
Site sizes follow Zipf's law. Of the pages, 15% are lists and 20% are edited reprints.
"""

import argparse
import html
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.generated import light_crawl
from udfs.extract.read import lay_out

SITES = 400
PAGES_PER_FILE = 1000
PAGES_PER_DAY = 40
_SETS = {"en": "text-news", "zh": "text-zh-2024"}
_PROSE = {"en": ("text-news", "text-news-2012"), "zh": ("text-zh", "text-zh-2024")}
_DAY = re.compile(r"20[0-2]\d[-/年][01]?\d[-/月][0-3]?\d日?")
_SLOT = re.compile(r"@@(\w+)@@")
_START = datetime(2019, 1, 1, 8, tzinfo=UTC)


@dataclass
class Site:
    host: str
    language: str
    template: list[str]  # markup at the even places, the names of slots at the odd ones
    posts: list[tuple[str, str, datetime]]


class Prose:
    def __init__(self, eval_dir: Path, language: str) -> None:
        texts = (row["text"] for name in _PROSE[language] for row in _gold(eval_dir / name))
        text = " ".join(line for text in texts for line in text.splitlines() if len(line) > 60)
        self._english = language == "en"
        self._units = text.split() if self._english else re.findall(r"[\u4e00-\u9fff\d，、]", text)

    def run(self, chance: random.Random, words: int) -> str:
        length = words if self._english else words * 2
        start = chance.randrange(len(self._units) - length)
        return (" " if self._english else "").join(self._units[start : start + length])

    def paragraph(self, chance: random.Random) -> str:
        sentences = []
        for _ in range(chance.randint(1, 3)):
            runs = [self.run(chance, chance.randint(3, 6)) for _ in range(chance.randint(3, 6))]
            if self._english:
                words = " ".join(run.replace(".", "") for run in runs)
                sentences.append(f"{words[0].upper()}{words[1:]}. ")
            else:
                sentences.append("".join(runs) + "。")
        return "".join(sentences).strip()


def templates(eval_dir: Path, language: str, max_bytes: int) -> list[str]:
    found = []
    for row in pq.read_table(eval_dir / _SETS[language] / "pages.parquet").to_pylist():
        layout = lay_out(row["html"], row["url"], row["content_type"])
        body = [block.node for block in layout.blocks if block.kept and block.node.tag == "p"]
        fits = len(row["html"]) <= max_bytes and layout.language == language
        if not fits or len(body) < 3 or layout.headline is None:
            continue
        layout.blocks[layout.headline].node.inner_html = "@@title@@"
        for node in layout.tree.css("title, meta[content*=' '], meta[charset], meta[http-equiv]"):
            node.decompose()
        for node in reversed(list({node.mem_id: node for node in body}.values())):
            node.replace_with("@@body@@" if node.mem_id == body[0].mem_id else "")
        markup = _DAY.sub("@@day@@", layout.tree.html or "")
        markup = markup.replace(urlsplit(row["url"]).netloc, "@@host@@")
        markup = markup.replace("</head>", "<title>@@title@@</title></head>", 1)
        if "@@body@@" in markup:
            found.append(markup.replace("</body>", "<aside>@@latest@@</aside></body>", 1))
    return found


def pages(eval_dir: Path, count: int, max_bytes: int) -> Iterator[dict]:
    """A larger crawl begins with the pages of a smaller one."""
    chance = random.Random(1)
    prose = {language: Prose(eval_dir, language) for language in _SETS}
    markup = {language: templates(eval_dir, language, max_bytes) for language in _SETS}
    sites = []
    for rank in range(SITES):
        language = "zh" if rank % 4 == 2 else "en"
        template = _SLOT.split(chance.choice(markup[language]))
        sites.append(Site(f"www.site{rank}.example", language, template, []))
    weights = list(accumulate(1 / rank for rank in range(1, SITES + 1)))
    recent: dict[str, list[tuple[str, list[str]]]] = {language: [] for language in _SETS}

    for number in range(count):
        site = chance.choices(sites, cum_weights=weights)[0]
        time = _START + timedelta(days=number / PAGES_PER_DAY)
        kind, words, stories = chance.random(), prose[site.language], recent[site.language]
        latest = _listing(site.posts[-8:])
        if kind < 0.15 and site.posts:
            url = f"https://{site.host}/archive/{number}"
            title, body = "Archive", _listing(site.posts[-30:])
        else:
            if kind < 0.35 and stories:
                title, paragraphs = chance.choice(stories[-20:])
                paragraphs = [*paragraphs[: -chance.randint(1, 2)], words.paragraph(chance)]
            else:
                title = html.escape(words.run(chance, 8))
                paragraphs = [words.paragraph(chance) for _ in range(chance.randint(6, 18))]
                stories[:] = [*stories[-20:], (title, paragraphs)]
            url = f"https://{site.host}/news/story-{number:x}.html"
            body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
            if site.posts:
                earlier, anchor, _ = chance.choice(site.posts[-50:])
                body = f'{body[:-4]} <a href="{earlier}">{anchor}</a></p>'
            site.posts = [*site.posts[-50:], (url, title, time)]
        slots = {"title": title, "body": body, "latest": latest, "host": site.host}
        slots["day"] = f"{time:%Y-%m-%d}"
        text = "".join(slots[part] if i % 2 else part for i, part in enumerate(site.template))
        yield {
            "url": url,
            "html": text.encode(),
            "fetched_at": time + timedelta(days=2),
            "content_type": "text/html; charset=utf-8",
        }


def generate(
    eval_dir: Path, out: Path, count: int, max_bytes: int = 1 << 30, light: bool = False
) -> list[Path]:
    """Files of PAGES_PER_FILE pages. A folder that already has them is left as it is."""
    if (paths := sorted(out.glob("*.parquet"))) and _rows_in(paths) == count:
        return paths
    if paths:
        raise SystemExit(f"{out} has a crawl of another size. Name a new folder.")
    if light:
        prose = {language: Prose(eval_dir, language) for language in _SETS}
        return write_files(islice(light_crawl.fetches(prose), count), out)
    return write_files(pages(eval_dir, count, max_bytes), out)


def write_files(rows: Iterator[dict], out: Path) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    paths: list[Path] = []
    while batch := list(islice(rows, PAGES_PER_FILE)):
        paths.append(out / f"part-{len(paths):05}.parquet")
        table = pa.Table.from_pylist(batch)
        pq.write_table(
            table, paths[-1], compression="zstd", row_group_size=250, use_dictionary=False
        )
    return paths


def _rows_in(paths: list[Path]) -> int:
    return sum(pq.read_metadata(path).num_rows for path in paths)


def mean_page_bytes(paths: list[Path]) -> float:
    footers = [pq.read_metadata(path) for path in paths]
    groups = [footer.row_group(i) for footer in footers for i in range(footer.num_row_groups)]
    html_bytes = sum(group.column(1).total_uncompressed_size for group in groups)
    return html_bytes / sum(footer.num_rows for footer in footers)


def _gold(folder: Path) -> Iterator[dict]:
    with (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _listing(posts: list[tuple[str, str, datetime]]) -> str:
    items = (f'<li><a href="{url}">{title}</a> {time:%Y-%m-%d}</li>' for url, title, time in posts)
    return f"<ul>{''.join(items)}</ul>"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eval_dir", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--light", action="store_true", help="short articles: see light_crawl.py")
    parser.add_argument("--max-page-bytes", type=int, default=1 << 30, help="of the real markup")
    args = parser.parse_args()
    written = generate(args.eval_dir, args.out, args.pages, args.max_page_bytes, args.light)
    print(f"{len(written)} files, {mean_page_bytes(written) / 1000:.0f} KB a page")
