from tests.benchmarks.tiny_sets import write_gold

NAMES = {
    "names-news-en": ("The captain, Nora Quill, said that it was late.", "Nora Quill"),
    "names-news-zh": ("船长王小舟表示，渡轮晚点了。", "王小舟"),
}


def test_names(run_benchmark, eval_dir):
    for folder, (text, name) in NAMES.items():
        row = {"id": "0", "text": text, "spans": [{"start": text.index(name)}]}
        write_gold(eval_dir / folder, [row, row | {"id": "1"}])
    scores = {line["set"]: line["f1"] for line in run_benchmark("accuracy.names", eval_dir)}
    assert scores == {"names-news-en": 1, "names-news-zh": 1, "coords-en": 1}
