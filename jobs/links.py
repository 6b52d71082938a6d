"""For `spark-submit jobs/links.py`, which takes the arguments of `dateline links`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("links")
