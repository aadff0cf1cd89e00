"""Which of a part's tables its workbook holds, the most needed first. The rules import this.

Each has what it holds and its unit, in which {unit} is the response's.
"""

_ERRORS = "CRPS on logs; coverage in %"

SHEETS = {
    "outlook": {
        "forecast": ("The forecast of each series and sum, by year.", "{unit}"),
        "history": ("The data: each series and sum, by year.", "{unit}"),
        "targets": ("Each pledge or target, and the chance that it is met.", "In the column unit"),
        "scenarios": ("Each scenario, beside the forecast as the baseline.", "{unit}"),
        "summary": ("How each model did in the backtest, over all series.", _ERRORS),
        "release_summary": ("How each model did in real time, on earlier releases.", _ERRORS),
        "assumptions": ("What each scenario assumes.", ""),
        "peaks": ("The chance that the peak has come by each year.", "%"),
        "components": ("The forecast of each part, such as a fuel or a sector.", "{unit}"),
        "split": ("The forecast by each division of the inventory. All is a sum.", "{unit}"),
        "gases": ("The forecast of each greenhouse gas. All is their sum.", "In the column unit"),
        "derived": ("The forecast per head, and per unit of GDP.", "In the column unit"),
        "projections": (
            "Others’ projections, scaled to the data, and the chance of an outcome below each.",
            "{unit}; published in published_unit",
        ),
        "budgets": (
            "The year in which each carbon budget is spent. One after last_year is empty.",
            "Years; warming in °C; budget in the column unit",
        ),
        "warming": ("Warming in single years, by scenario.", "°C above 1850–1900"),
        "warming_levels": (
            "The year in which the 20-year mean passes each level. One after last_year is empty.",
            "Years; warming in °C above 1850–1900",
        ),
        "series": ("Each series and sum, and the reason if it has no forecast.", "{unit}"),
        "groups": ("The members of each sum.", ""),
        "notes": ("How the data was prepared.", ""),
    },
    "regression": {
        "forecast": ("Each model’s forecast. The slides lead with the headline.", "{unit}"),
        "series": ("The data: the response in each period.", "{unit}"),
        "scores": ("How each method did on rows that it had not seen.", "{unit}; MASE has none"),
        "models": ("Each model’s formula, response and rows.", ""),
        "coefficients": (
            "Estimates, standard errors and 95% intervals.",
            "The model’s response, which may be a log, for one unit of the term",
        ),
        "criteria": (
            "The least-squares models on the rows that they share, best first.",
            "All are measured on the column scale. sigma is in its unit, and cv in the square",
        ),
        "scores_by_horizon": ("The scores of the rolling origins.", "{unit}; MASE has none"),
        "subsets": (
            "The best subsets of the candidate terms.",
            "Measured on the response of the model selected, which may not be that of criteria",
        ),
        "inclusion": ("The posterior probability of each candidate term.", "%"),
        "residuals": (
            "Each model’s fitted values and residuals.",
            "{unit}; residual in the model’s response, which may be a log",
        ),
        "residual_tests": ("Tests of the residuals for autocorrelation.", ""),
    },
    "deck": {
        "scores": ("How each design and baseline did, all on the same cases.", "{unit}"),
        "rolling": (
            "Bayes against least squares. Each row has its own origins.",
            "{unit}; the differences in MSE in its square",
        ),
        "years": ("The data: the response and the covariates.", "As under Variables, below"),
        "trend": ("The trend’s fit and forecast.", "{unit}; prior variances in its square"),
        "coefficients": ("Coefficients after selection.", "{unit}, for one unit of the variable"),
        "inclusion": ("Each predictor’s inclusion probability, sampled and exact.", "%"),
        "error_study": ("The published error study.", "The square of {unit}; ols_bias in {unit}"),
        "source_change": ("The step where the series changes its source.", "{unit}"),
        "diagnostics": ("Whether the samplers converged.", ""),
    },
}
