"""Nutrient values that the user types, as from a label: "176 kJ per 100 ml", "fat 12,5 g"."""

import re
from typing import NamedTuple

from platewise.tools.catalog.formats.rows import KJ_PER_KCAL, SALT_PER_SODIUM
from platewise.tools.meals.units import units
from platewise.tools.numbers import NUMBER
from platewise.tools.nutrients import MEASURES

_KEYS = {word: measure.key for measure in MEASURES.values() for word in measure.words if measure.unit != "kcal"}
_NUTRIENT = "|".join(sorted(_KEYS, key=len, reverse=True))
_ENERGY = rf"(?P<kcal>{NUMBER}) ?(?P<unit>k?cals?|calories?|kj|kilojoules?)\b"
_ENERGY_FIRST = rf"\b(?:(?:k?cals?|energy) ?[:=]|calories ?[:=]?) ?(?P<kcal2>{NUMBER})(?![\d.]*\s?(?:k?cal|kj|g\b|p\b))"
_SHORT = {"p": "protein", "c": "carbs", "f": "fat"}
_CLAIM = re.compile(r"(?:bar|shake|yogh?urt|drink|milk)s?[ ,(]+(?:with |w )?$")
_NAME_FIRST = rf"\b(?P<name>{_NUTRIENT}) ?[:=]? ?(?P<amount>{NUMBER}) ?(?P<mass>m?g)\b"
_NAME_LAST = (
    rf"(?P<amount2>{NUMBER}) ?(?P<mass2>m?g)(?:rams?)? (?:of )?(?P<name2>{_NUTRIENT})\b(?! (?:powder|bar|shake|free))"
)
_PER = (
    r"(?:\bper|/|\bin every|\bfor every|\bserving size:?) ?(?:(?:serving|portion)\b(?: of| \()? ?)?"
    rf"(?P<size>{NUMBER}) ?(?P<per>g|grams?|ml|oz|floz)\b\)?(?: (?:serving|portion))?"
    r"|\b(?:each|apiece|per [a-z]+)\b"
)
_PART = re.compile(f"(?:{_ENERGY})|{_ENERGY_FIRST}|(?:{_NAME_FIRST})|(?:{_NAME_LAST})|(?:{_PER})")
_BETWEEN = re.compile(r"(?:[ ,/():\n]|\band\b|\bwith\b|\b(?:energy|total|dietary)\b|\bof which\b)*")
_LEAD = re.compile(r"(?:(?:[ ,(@:]|\b(?:at|with|energy|label|pack|says|has|is|about|contains)\b){0,12})$")


class Stated(NamedTuple):
    values: dict[str, float]  # by nutrient key
    per: float | None  # grams or millilitres; None means the whole amount, or each one
    is_per_ml: bool
    is_each: bool


def read_stated(text: str) -> tuple[str, list[Stated]]:
    """Normalized text, with a word "stated_N_" in place of each run of values."""
    if re.search(r"\d ?k?cal|\bcalories\b", text):  # macros as gym logs have them: "30p 50c", "protein 20 carbs 30"
        text = (
            re.sub(r"(?<=\d)([pcf])\b", lambda match: f"g {_SHORT[match[1]]}", text)
            if re.search(r"\dp\b", text)
            else text
        )
        text = re.sub(rf"\b((?:protein|carbs|fat):? {NUMBER})(?= *$| *[,\n]| (?:protein|carbs|fat)\b)", r"\1 g", text)
    runs: list[list[re.Match[str]]] = []
    for match in _PART.finditer(text):
        if runs and _BETWEEN.fullmatch(text, runs[-1][-1].end(), match.start()):
            runs[-1].append(match)
        else:
            runs.append([match])
    found: list[Stated] = []
    pieces, done = [], 0
    for run in runs:
        stated = _stated(run)
        # Alone, "10 g sugar" is a food. Beside an energy value or "per", it is a nutrient.
        is_claim = "protein_g" in stated.values and _CLAIM.search(text[max(done, run[0].start() - 30) : run[0].start()])
        if stated.values and ("energy_kcal" in stated.values or stated.per or len(stated.values) > 2 or is_claim):
            pieces += [_LEAD.sub("", text[done : run[0].start()], count=1), f" stated_{len(found)}_ "]
            found.append(stated)
            done = run[-1].end()
    return "".join([*pieces, text[done:]]), found


def _stated(run: list[re.Match[str]]) -> Stated:
    values: dict[str, float] = {}
    per, is_per_ml, is_each = None, False, False
    for match in run:
        if match["kcal"] and match["unit"].startswith(("kj", "kilo")):
            values.setdefault("energy_kcal", float(match["kcal"]) / KJ_PER_KCAL)
        elif kcal := match["kcal"] or match["kcal2"]:
            values["energy_kcal"] = float(kcal)
        elif name := match["name"] or match["name2"]:
            grams = float(match["amount"] or match["amount2"]) / (
                1000 if "mg" in (match["mass"], match["mass2"]) else 1
            )
            values[_KEYS[name]] = (
                grams * (1000 if _KEYS[name].endswith("_mg") else 1) / (SALT_PER_SODIUM if name == "salt" else 1)
            )
        elif match["size"]:
            unit = units()[match["per"].removesuffix("s")]
            per, is_per_ml = float(match["size"]) * unit.size, unit.kind == "volume"
        else:
            is_each = True
    return Stated(values, per or None, is_per_ml, is_each)
