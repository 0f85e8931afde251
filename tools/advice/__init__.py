"""Judging a meal, and what to change in it."""
