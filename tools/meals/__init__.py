"""Meals: foods, grams and totals."""
