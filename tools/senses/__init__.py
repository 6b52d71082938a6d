"""Scripts that build the data of udfs/language and udfs/context/senses: see docs/context.md."""
