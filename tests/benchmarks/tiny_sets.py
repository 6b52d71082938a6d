"""A tiny EVAL_DIR, with the layout of the real one and none of its content.

Every set of pages is the example crawl's posts, with every kind of label. Every set of texts is
one sentence, repeated. For a new set, add its name here; for a new scorer, add one to `scorers/`.
"""

import gzip
import json
import re
import shutil
import tomllib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from examples.build import SOURCES, responses, text_of

PAGE_SETS = (
    *("text-news", "text-news-2012", "text-mixed", "text-zh", "text-zh-2024", "text-zh-hand"),
    *("dates-web", "dates-news", "dates-zh", "snippets-web", "pagetype-news", "pagetype-zh"),
    *("sites", "sites-undated", "copies-en", "copies-zh", "copies-answers"),
    *("events-en", "events-zh", "events-mixed"),
)
# A sentence, and the words that its set marks.
SPAN_SETS = {
    "times-en": ("The ferry left Germany on 4 March 2024.", ["4 March 2024"]),
    "times-zh": ("渡轮于2024年3月4日离开上海。", ["2024年3月4日"]),
    "names-news-en": ("The captain, Nora Quill, said that it was late.", ["Nora Quill"]),
    "names-news-zh": ("船长王小舟表示，渡轮晚点了。", ["王小舟"]),
    "coords-en": ("The ferry left Germany on 4 March 2024.", ["Germany"]),
}
_DOCUMENTS = 6
_TOKENS = [
    {"text": "The", "lemma": "the", "pos": "DET"},
    {"text": "ferry", "lemma": "ferry", "pos": "NOUN", "id": "t0", "senses": ["ferry%1:06:00::"]},
    {"text": "sailed", "lemma": "sail", "pos": "VERB"},
]


def write_sets(folder: Path) -> Path:
    shutil.copytree(Path(__file__).with_name("scorers"), folder, dirs_exist_ok=True)
    pages, labels = zip(*_labelled_posts(), strict=True)
    for name in PAGE_SETS:
        write_gold(folder / name, labels)
        pq.write_table(pa.Table.from_pylist(pages), folder / name / "pages.parquet")
    for name, (text, marked) in SPAN_SETS.items():
        spans = [{"start": text.index(w), "end": text.index(w) + len(w)} for w in marked]
        row = {"corpus": "tiny", "text": text, "reference_time": "2024-03-05", "spans": spans}
        write_gold(folder / name, [row | {"id": str(number)} for number in range(_DOCUMENTS)])
    sentences = [{"id": "s0", "doc": "d0", "corpus": "tiny", "tokens": _TOKENS}]
    write_gold(folder / "wsd-en", sentences)
    (folder / "wsd-train").mkdir()
    packed = gzip.compress((folder / "wsd-en/gold.jsonl").read_bytes())
    (folder / "wsd-train/gold.jsonl.gz").write_bytes(packed)
    return folder


def write_gold(folder: Path, rows) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "gold.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def _labelled_posts():
    files = sorted(SOURCES.glob("*/site.toml"))
    sites = {file.parent.name: tomllib.loads(file.read_text("utf-8")) for file in files}
    for name, site in sites.items():
        served = {response.url: response for response in reversed(list(responses(name, sites)))}
        dated = [(key, post) for key, post in site["posts"].items() if "published" in post]
        for key, post in dated[:2]:
            response = served[site["origin"] + post["path"]]
            page = {"url": response.url, "html": response.body, "fetched_at": response.fetched_at}
            label = {
                "url": response.url,
                "title": post["title"],
                "text": re.sub(r"<[^>]+>", "", text_of(post, sites)),
                "is_article": True,
                "published": f"{post['published']:%Y-%m-%d}",
                "group": post.get("reprint", {}).get("of", f"{name}/{key}"),
            }
            yield page | {"content_type": response.content_type, "last_modified": None}, label
