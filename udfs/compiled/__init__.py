"""The loops that touch every node, character, word or block, in Cython."""
