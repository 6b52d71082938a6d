"""Which blocks are the article: a fitted model, and then one ordered table of rules."""
