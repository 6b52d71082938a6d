"""For `spark-submit jobs/ingest.py`, which takes the arguments of `dateline ingest`."""

from jobs.pipeline.arguments import script

if __name__ == "__main__":
    script("ingest")
