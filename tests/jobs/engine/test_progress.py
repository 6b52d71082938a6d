from jobs.engine.progress import pace


def test_the_pace_shows_the_rate_and_the_time_left():
    assert pace(0, 9000, "pages", 2) == "0 of 9,000 pages"
    assert pace(1500, 9000, "pages", 15) == "1,500 of 9,000 pages, 100 pages a second, 0:01:15 left"
