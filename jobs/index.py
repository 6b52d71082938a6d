"""For `spark-submit jobs/index.py`, which takes the arguments of `dateline index`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("index")
