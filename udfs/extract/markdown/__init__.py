"""The main text as Markdown, which is made only on demand."""
