"""Putting together all that the crawl says of the articles that their pages leave unsettled."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.stages.date import clues


def cases_with_clues(
    unsettled: DataFrame,
    hosts: DataFrame,
    clue_links: DataFrame,
    inward_links: DataFrame,
    linked: DataFrame,
    copies: DataFrame,
) -> DataFrame:
    """The `unsettled` rows of `datings` with their cases, but with no inferred date yet.

    `linked` are the articles at both ends of the `clue_links`, and `copies` those in the stories
    of the unsettled ones.
    """
    backward = hosts.select("host", F.col("is_backward").alias("backwards"))
    found = clues.link_clues(clues.with_both_ends(linked, clue_links), backward)
    found = found.union(clues.sightings(unsettled, inward_links))
    zoned = unsettled.join(hosts.select("host", F.col("zone").alias("site_zone")), "host", "left")
    cases = clues.cases(zoned, found, clues.earliest_copies(copies))
    return cases.withColumns({"waits_on": F.array_compact("clues.key"), "inferred": F.lit(None)})
