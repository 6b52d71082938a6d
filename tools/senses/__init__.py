"""Scripts that build the data of words and senses in udfs/context: see docs/methods/context.md."""
