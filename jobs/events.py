"""For `spark-submit jobs/events.py`, which takes the arguments of `dateline events`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("events")
