"""The commands that change the warehouse."""
