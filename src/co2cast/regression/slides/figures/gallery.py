"""The figures of the regression slides, by name."""

from collections.abc import Callable
from functools import partial

from matplotlib.figure import Figure

from co2cast.regression.rows import select
from co2cast.regression.slides.figures import fits, forecasts
from co2cast.regression.slides.figures import folds as diagrams
from co2cast.regression.slides.material import Material


def regression_figures(material: Material) -> dict[str, Callable[[], Figure]]:
    """Return a way to draw each figure that the study has the results for."""
    verdict, label, scaled = material.verdict, material.label, material.scaled
    series, forecast, residuals = map(scaled, ("series", "forecast", "residuals"))
    split, rolling = (select(material["folds"], scheme=name) for name in ("split", "rolling"))
    shared = series[series["period"].between(*split.iloc[0][["first", "last"]])]
    held_out, discussed = select(scaled("backtest"), scheme="split"), verdict["regression"]
    responses = {name: material.response_label(name) for name in material.models.index}
    figures = {
        "series": partial(fits.series_figure, series, shared["period"], label),
        "fitted": partial(fits.fitted_figure, residuals, list(responses), label),
        "residuals": partial(
            fits.residual_figure,
            select(residuals, model=discussed),
            select(material["acf"], model=discussed),
            responses[discussed],
            material.scale.unit,
        ),
        "split": partial(
            diagrams.split_figure,
            shared,
            split,
            select(held_out, model=discussed, kind="ex_ante"),
            label,
        ),
        "rolling": partial(diagrams.rolling_figure, shared["period"], rolling),
        "fan": partial(forecasts.fan_figure, series, select(forecast, headline=True), label),
    }
    if len(criteria := material["criteria"]):
        ranked = series["period"][series["period"].between(*criteria.iloc[0][["first", "last"]])]
        figures["leave_one_out"] = partial(diagrams.leave_one_out_figure, ranked)
    if len(material["effects"]):
        figures["effects"] = partial(fits.effects_figure, scaled("effects"), responses)
    if len(material["inclusion"]):
        figures["inclusion"] = partial(fits.inclusion_figure, material["inclusion"])
    if len(scores := material.leading_scores):
        by_horizon = material["scores_by_horizon"]
        figures["horizons"] = partial(
            forecasts.horizon_figure, by_horizon, scores, material.unit, material.period
        )
    if name := verdict["with_predictors"]:
        rows = select(held_out, model=name)
        figures["ex_post"] = partial(forecasts.ex_post_figure, shared, rows, label)
    if name := verdict["with_scenarios"]:
        rows = select(forecast, model=name)
        figures["scenarios"] = partial(forecasts.scenario_figure, series, rows, label)
    return dict(figures)
