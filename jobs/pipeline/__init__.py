"""The commands that change a warehouse, each a sequence of stages."""
