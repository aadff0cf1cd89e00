"""Estimators and samplers, on plain arrays."""
