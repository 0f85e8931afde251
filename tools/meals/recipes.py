"""How much of a recipe was made, and how much of it was eaten."""

import re
from typing import NamedTuple

from platewise.tools.meals.units import units
from platewise.tools.numbers import NUMBER
from platewise.tools.nutrients import number

WEIGHT = rf"({NUMBER}) ?(g|grams?|kg|kilos?|oz|ounces?|lbs?|pounds?)\b"
_HELPINGS = r"(?:serving|portion|bowl|plate|slice|piece|helping|container|muffin|cookie|pancake|ball|bar|people|way)s?"
_ABOUT = r"(?:(?:about|around|roughly|only|just|like|maybe|approx) )*"
_WHOLE = (
    r"(?:(?:the|this|that|whole|entire|finished|cooked) ){0,3}"
    r"(?:pot|pan|batch|recipe|thing|dish|lot|tray|it|that|this|them|total)"
)
_WEIGHS = r"(?:weigh(?:s|ed|ing)?|came (?:out )?to|makes|yields?)"
_MADE_WEIGHT = re.compile(
    rf"\b(?:(?:{_WHOLE} )?{_WEIGHS}|{_WHOLE} (?:weight|was|is)(?: was| is)?|total|cooked weight)"
    rf":? {_ABOUT}{WEIGHT}(?: (?:cooked|total|in total|after cooking))?|{WEIGHT} (?:in )?total\b"
)
_DIVIDED = r"(?:serves|feeds|(?:split|divided|cut|shared|portioned)(?: it)? (?:into|in|between|among|by))"
_MADE_HELPINGS = re.compile(
    rf"\b(?:{_DIVIDED} {_ABOUT}({NUMBER})(?: {_HELPINGS})?"
    rf"|(?:makes|made|yields?|split) {_ABOUT}({NUMBER})"
    rf"(?: {_HELPINGS}| (?!grams|cups|ounces|pounds)[a-z]+s(?=[,.;] ?(?:i )?(?:ate|had) \d)"
    r"|(?= *(?:$|[,;)]|\.(?!\d)|and\b|i\b))))"
    rf"(?: of us)?|({NUMBER}) (?:servings|portions)(?: total|(?=[,.;] ?(?:i )?(?:ate|had) \d))"
)
_ATE = r"(?:ate|had|eaten|eat|drank|took|finished|my (?:portion|share|serving|bowl) (?:was|is))"
_EATEN = re.compile(
    rf"(?:\band )?\b(?:i |we )?(?:only |just )?{_ATE} {_ABOUT}"
    rf"(?:{WEIGHT}|({NUMBER})( ?%| of {NUMBER})?(?: an?)?(?: {_HELPINGS})?|an? {_HELPINGS})(?: of)?(?: {_WHOLE})?"
    r"(?!\.?\d)(?= *(?:$|[,.;!\n)]|(?:for|at|today|tonight|lol|with|w|and(?! \d))\b))"
)


class Share(NamedTuple):
    made_g: float | None = None
    eaten_g: float | None = None
    fraction: float | None = None

    def of(self, ingredients_g: float) -> tuple[float, str] | None:
        """The factor for each ingredient, and the reason."""
        if self.eaten_g is not None and self.made_g:
            return self.eaten_g / self.made_g, f"{number(self.eaten_g)} g of the {number(self.made_g)} g made"
        if self.eaten_g is not None and ingredients_g:
            reason = (
                f"{number(self.eaten_g)} g of the ingredients' {number(ingredients_g)} g, as no cooked weight was given"
            )
            return self.eaten_g / ingredients_g, reason
        return None if self.fraction is None else (self.fraction, f"{self.fraction:.0%} of the whole")


def read_share(text: str) -> tuple[str, Share, str]:
    """Splits normalized text into the recipe, the share of it that was eaten, and whatever was eaten besides."""
    if leading := re.match(r"(?:i )?(?:ate |had )?(0\.\d+) of(?: this)?: ?", text):
        return text[leading.end() :], Share(fraction=float(leading[1])), ""
    if shared := re.fullmatch(r"(?:i |we )?(?:shared|split) ([^,.;]+) (?:with|w) (?:my|a|the) (?:\w+)\W*", text):
        return shared[1], Share(fraction=0.5), ""
    helpings, eaten = _MADE_HELPINGS.search(text), [*_EATEN.finditer(text)][-1:]
    if not eaten or not text[: eaten[0].start()].strip():
        if helpings and (count := _helpings(helpings)):
            return _MADE_HELPINGS.sub(";", text), Share(fraction=1 / count), ""
        return text, Share(), ""
    match, made = eaten[0], _MADE_WEIGHT.search(text)
    recipe, rest = (
        _MADE_HELPINGS.sub(";", _MADE_WEIGHT.sub(";", part)) for part in (text[: match.start()], text[match.end() :])
    )
    if match[1]:
        if made or helpings or re.search(r"\b(?:made|recipe|batch|cooked up)\b", text):
            return (
                recipe,
                Share(made and grams_in(made[1] or made[3], made[2] or made[4]), grams_in(match[1], match[2])),
                rest,
            )
        return text, Share(), ""
    count = float(match[3] or 1)
    if match[4]:
        whole = 100 if "%" in match[4] else float(match[4].split()[-1])
        return recipe, Share(fraction=count / whole if whole else None), rest
    if helpings and (whole := _helpings(helpings)) and (count >= 1 or re.search(_HELPINGS, match[0])):
        return recipe, Share(fraction=count / whole), rest
    return (recipe, Share(fraction=count), rest) if count < 1 else (text, Share(), "")


def _helpings(match: re.Match[str]) -> float:
    count = float(match[1] or match[2] or match[3])
    return 1 / count if 0 < count < 1 else count  # "cut in half"


def grams_in(amount: str, unit: str) -> float:
    return float(amount) * units()[unit.removesuffix("s")].size
