"""What the deck's figures and slides call its designs and models."""

DESIGN_LABELS = {
    "year_only": "Year only",
    "basic": "Basic",
    "lagged": "Lagged",
    "lagged_response": "Lagged with response",
}
MODEL_LABELS = {
    "ols": "OLS",
    "bayes": "Bayes",
    "averaged": "Bayes, averaged",
    "naive": "Naive",
    "drift": "Drift",
    "auto_arima": "ARIMA",
}
