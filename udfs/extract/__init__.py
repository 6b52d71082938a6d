"""Reading one page alone: its text, headline, language, type, dates and links."""
