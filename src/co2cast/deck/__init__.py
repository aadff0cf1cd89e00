"""The tables of the deck: the 2022 analysis, as published and corrected."""
