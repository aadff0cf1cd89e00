"""Forecasts of CO2 emissions that can be checked. Start with `co2cast.api`."""
