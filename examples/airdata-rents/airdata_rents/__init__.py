"""An example of a source for airdata: each city's median monthly rent, from CSV files."""
