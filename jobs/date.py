"""For `spark-submit jobs/date.py`, which takes the arguments of `dateline date`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("date")
