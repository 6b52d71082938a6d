def test_names(run_benchmark, eval_dir):
    scores = {line["set"]: line["f1"] for line in run_benchmark("accuracy.names", eval_dir)}
    assert scores == {"names-news-en": 1, "names-news-zh": 1, "coords-en": 1}
