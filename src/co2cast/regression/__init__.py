"""The regression part: models of a formula, their forecasts, and how well those did."""
