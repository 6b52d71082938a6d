def test_context_stories(run_benchmark, example_warehouse, tmp_path):
    lines = run_benchmark("speed.context_stories", tmp_path, example_warehouse, "--stories", 2)
    assert [line["language"] for line in lines] == ["en", "en", "zh", "zh"]
    assert all(line["this"]["ms_a_story"] > 0 for line in lines)
