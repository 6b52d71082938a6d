"""For `spark-submit jobs/group.py`, which takes the arguments of `dateline group`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("group")
