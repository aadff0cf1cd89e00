"""Backtests, scores and diagnostics."""
