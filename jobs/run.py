"""For `spark-submit jobs/run.py`, which takes the arguments of `dateline run`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("run")
