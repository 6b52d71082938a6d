"""Sentences, words, lemmas, parts of speech and names, in English and Chinese."""
