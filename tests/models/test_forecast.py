import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from co2cast.models.forecast import LEVELS, Forecast


def test_student_t_quantiles():
    centre, scale = np.array([1.0, -4]), np.array([2.0, 0.5])
    forecast = Forecast.student_t(centre, scale, 3)
    assert_allclose(forecast.quantiles, stats.t.ppf(LEVELS, 3, centre[:, None], scale[:, None]))
    assert_allclose(forecast.median, centre)


def test_paths_of_a_panel_give_quantiles_by_series_and_horizon():
    shifts = np.arange(6).reshape(2, 3)
    forecast = Forecast.from_paths(np.linspace(0, 1, 201)[:, None, None] + shifts)
    assert_allclose(forecast.quantiles, shifts[..., None] + LEVELS)


def test_a_forecast_of_logs_turns_into_a_lognormal_one():
    paths = stats.norm.ppf(np.linspace(0, 1, 20_001)[1:-1])[:, None]
    forecast = Forecast.from_paths(paths).transform(np.exp)
    assert_allclose(forecast.quantiles[0], stats.lognorm.ppf(LEVELS, 1), rtol=2e-3)
    assert_allclose(forecast.paths, np.exp(paths))
