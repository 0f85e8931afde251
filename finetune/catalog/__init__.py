"""Building the starter catalog from USDA's tables."""
