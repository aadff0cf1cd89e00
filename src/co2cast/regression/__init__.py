"""The tables of the regression part."""
