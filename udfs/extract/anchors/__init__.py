"""Reading the links of one page."""
