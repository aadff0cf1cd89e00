# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A walk through co2cast
#
# We model the CO2 emissions of the United States with the library that the workflow itself uses:
# fit, choose, test on years that the model has not seen, and forecast. The data ships with co2cast,
# and comes from the Global Carbon Project (through Our World in Data) and the World Bank.

# %%
# ruff: noqa: B018
import matplotlib.pyplot as plt
import pandas as pd

from co2cast import api
from co2cast.documents.fan import draw_fan
from co2cast.documents.style import BLUE, INK, ORANGE
from co2cast.pipeline.home import HOME

emissions = pd.read_csv(HOME / "data/bundled/emissions.csv")
by_year = emissions.set_index(["Country Code", "Indicator Code"]).loc[:, "1960":]
usa = by_year.loc["USA"].T.rename_axis("period")
usa[["co2", "gdpg", "popg"]].tail()

# %% [markdown]
# ## Fit a formula
#
# `co2` is in million tonnes, and `gdpg` and `popg` are the growth of GDP and population in per
# cent. The first model is a trend in logs whose slope changes in two years.

# %%
bend = api.fit("log(co2) ~ trend(knots=[1973, 2007])", usa)
bend.coefficients

# %% [markdown]
# Those standard errors assume independent errors. A small p-value below says that they are not.

# %%
bend.residual_tests

# %% [markdown]
# One remedy is to let the errors follow an ARIMA process, whose orders are chosen from the data.

# %%
mended = api.fit("log(co2) ~ trend(knots=[1973, 2007]) + arima()", usa)
print(mended.order)
mended.residual_tests

# %% [markdown]
# Another is to model growth instead of the level.

# %%
growth = api.fit("diff(log(co2)) ~ gdpg + step(2008)", usa)
growth.residual_tests

# %% [markdown]
# ## Choose terms, or average over the choices
#
# `select` finds the best subset of the candidates. The two columns of `lag(gdpg, 1:2)` enter
# together.

# %%
candidates = "diff(log(co2)) ~ trend() + gdpg + lag(gdpg, 1:2) + popg + diff(coal_share)"
selected = api.select(candidates, usa, criterion="aicc", top=5)
selected.subsets

# %% [markdown]
# Where several subsets score alike, picking one hides the doubt. `average` keeps them all, weighted
# by their posterior probability.

# %%
averaged = api.average(candidates, usa, g="hyper")
averaged.inclusion

# %% [markdown]
# The AIC of a model of logs cannot be set beside that of a model of growth. `compare` refits all on
# the same years, and measures all in million tonnes.

# %%
api.compare({"bend": bend, "growth": growth, "selected": selected})

# %% [markdown]
# ## Test on years that the models have not seen
#
# From every second year, forecast five years ahead. Every choice is made afresh each time.
# An `ex_ante` forecast must forecast its predictors too; an `ex_post` one is told them, and so
# could not have been issued. A lower CRPS is better.

# %%
fits = {"bend": bend, "mended": mended, "selected": selected, "averaged": averaged}
trials = api.cross_validate(fits, 5, initial=30, step=2, baselines=["naive", "drift"])
api.score(trials).round(2)

# %% [markdown]
# ## Forecast
#
# A forecast is a table of quantiles. A scenario fixes a predictor's future: here, no GDP growth.

# %%
ex_ante = growth.forecast(10)
stagnation = growth.forecast(10, scenario={"gdpg": 0})

figure, axes = plt.subplots(figsize=(8, 3.5))
axes.plot(usa.index.astype(int), usa["co2"], color=INK, label="observed")
draw_fan(axes, ex_ante.index.astype(int), ex_ante, BLUE, "ex ante")
draw_fan(axes, stagnation.index.astype(int), stagnation, ORANGE, "scenario: no GDP growth")
axes.set(ylabel="CO2 emissions (Mt)", title="Medians, with 80% and 95% intervals")
axes.legend()
plt.show()

# %% [markdown]
# ## Bring a prior
#
# Suppose we believe that a point of GDP growth adds 0.5% to emissions, give or take 0.1%. The
# semi-conjugate sampler weighs that belief against the data. An R-hat near 1 says that its chains
# agree.

# %%
informed = api.semiconjugate("diff(log(co2)) ~ gdpg", usa, priors={"gdpg": (0.005, 0.001)})
informed.coefficients

# %% [markdown]
# docs/regression.md lists every function, term and rule. Each study has a notebook of its own too,
# on its own data, in its folder under results/.
