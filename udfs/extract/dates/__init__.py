"""When a page says it was published and modified, judged from that page alone."""
