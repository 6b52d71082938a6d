"""The CPU time of grouping a warehouse's stories into events, and of a tenth of them.

python -m benchmarks.speed.events WAREHOUSE

All are moved into one week, so ten times the stories also make each day ten times as crowded.
"""

import argparse
import json
import random
import time
from datetime import timedelta
from pathlib import Path

from tests.udfs.events.reports import FIRST_DAY, as_tables, event_table, moved_to, reports_in

ROUNDS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    week = [FIRST_DAY + timedelta(day) for day in range(7)]
    reports = moved_to(week, reports_in(parser.parse_args().warehouse))
    for some in (reports, random.Random(0).sample(reports, len(reports) // 10)):
        tables, seconds = as_tables(some), []
        for _ in range(ROUNDS):  # the first also loads the word lists
            started = time.process_time()
            events = event_table(*tables)
            seconds.append(time.process_time() - started)
        each = round(1000 * min(seconds) / len(some), 3)
        print(json.dumps({"stories": len(some), "events": len(events), "ms_a_story": each}))


if __name__ == "__main__":
    main()
