"""Dating articles and stories from the evidence of the whole crawl."""
