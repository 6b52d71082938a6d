"""For `spark-submit jobs/context.py`, which takes the arguments of `dateline context`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("context")
