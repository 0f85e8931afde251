"""Kinds of food, as patterns on USDA's category names."""

import re

HANDHELD = re.compile(r"sandwich|burger|burrito|taco|pizza|pastries|turnover|fast foods", re.IGNORECASE)
MIXED = re.compile(rf"{HANDHELD.pattern}|dishes|mixtures|nachos|omelets", re.IGNORECASE)
COMPOSED = re.compile(rf"{MIXED.pattern}|cakes|candy|cookies|ice cream", re.IGNORECASE)
FILLINGS = re.compile(
    r"chicken|poultry|beef|pork|bacon|meat|sausage|cheese|egg|tomato|lettuce|vegetable|fish|onion", re.I
)
SIDES = re.compile(
    r"fries|chips|drink|beverage|juice|coffee|^tea|salads|soup|water|milk|beer|apples|bananas", re.IGNORECASE
)
BREADS = re.compile(r"bread|bagel|buns|tortillas", re.IGNORECASE)
FLESH = re.compile(r"chicken|beef|pork|turkey|lamb|fish|poultry", re.IGNORECASE)
WEIGHED_RAW_OR_COOKED = re.compile(rf"{FLESH.pattern}|rice|pasta|noodle|grain|bean|legume", re.IGNORECASE)
HOT_DRINKS = re.compile(r"^coffee|^tea", re.IGNORECASE)
DRINKS = re.compile(
    rf"{HOT_DRINKS.pattern}|beverage|drink|juice$|water|^beer|^wine|liquor|^(?:flavored |plant-based )?milk\b|^soda",
    re.IGNORECASE,
)
