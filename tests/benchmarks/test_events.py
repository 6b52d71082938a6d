def test_scores(run_benchmark, eval_dir, tmp_path, spark, instant_runs):
    lines = run_benchmark("accuracy.events", "scores", eval_dir, tmp_path)
    assert [(bool(line["among"]), line["missing"]) for line in lines] == [(False, 0), (True, 0)] * 3


def test_sample(run_benchmark, example_warehouse):
    [event] = run_benchmark("accuracy.events", "sample", example_warehouse)
    assert len(event["stories"]) == 3


def test_speed(run_benchmark, example_warehouse):
    every, tenth = run_benchmark("speed.events", example_warehouse)
    assert every["stories"] > tenth["stories"] > 0
