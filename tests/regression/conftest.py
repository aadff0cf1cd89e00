import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def economy():
    """Sixty quarters in which y follows a trend, a season and x. z is noise."""
    rng = np.random.default_rng(1)
    t = np.arange(60)
    x = 50 + np.cumsum(0.3 + rng.standard_normal(60))
    y = 100 + 0.5 * t + 2 * x + np.array([4, 0, -1, -3])[t % 4] + rng.standard_normal(60)
    periods = pd.period_range("2000Q1", periods=60, freq="Q", name="period")
    return pd.DataFrame({"y": y, "x": x, "z": rng.standard_normal(60)}, periods)
