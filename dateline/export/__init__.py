"""Taking tables, queries, the archive or a corpus out of a warehouse."""
