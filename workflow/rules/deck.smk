"""Rules of the deck stage."""
