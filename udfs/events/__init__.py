"""Grouping stories into events: each day's stories into clusters, then clusters across days."""
