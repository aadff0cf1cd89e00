"""Rules of the regression stage."""
