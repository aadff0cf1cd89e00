"""The tables of the outlook."""
