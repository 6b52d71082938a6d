"""For `spark-submit jobs/compact.py`, which takes the arguments of `dateline compact`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("compact")
