"""For `spark-submit jobs/extract.py`, which takes the arguments of `dateline extract`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("extract")
