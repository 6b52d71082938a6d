"""The loops that touch every node, character or block of a page, in Cython."""
