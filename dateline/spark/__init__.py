"""Dateline in your own Spark job: a DataFrame in, and the same with more columns out."""

from dateline.spark.context import tag_context
from dateline.spark.copies import group_copies
from dateline.spark.pages import read_pages
from dateline.spark.warehouse import run, table
from jobs.warehouse.errors import DatelineError

__all__ = ["DatelineError", "group_copies", "read_pages", "run", "table", "tag_context"]
