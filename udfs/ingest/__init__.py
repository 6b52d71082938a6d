"""Crawl records: from WARC, ARC and dump rows to captures and their bodies."""
