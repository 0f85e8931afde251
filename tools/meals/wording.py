"""Typed text in one spelling, without the parts that only look like amounts."""

import re

from platewise.tools.catalog.words import fold
from platewise.tools.meals.units import DATA, JOINED
from platewise.tools.numbers import in_digits

# Names that hold a number, a unit or a link, as patterns. Underscores keep each in one piece.
_NAMES = re.compile(rf"\b(?:{'|'.join((DATA / 'unbroken_names.txt').read_text(encoding='utf-8').splitlines())})\b")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"(?m)^\s*(?:[-*\u2022]|\d{1,2}[.)])\s+": "",  # a list's bullets
        r"\b\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b|\b\d{1,2}:\d\d\b|\bmeal \d\b|\b\d+(?:st|nd|th)\b(?! of)": " ",
        r"\b\d+ ?(?:min|mins|minutes?|hours?|hrs?|miles?|km|days?)\b": " ",
        r"(?<=\d)(?=fl)": " ",
        r"\b(skin|peel|coating|crust) (?:not eaten|removed|off)\b": r"without \1",
        r"\b(?:other than|not including|with no|and no)\b": "without",
        r"\brashers?\b(?! of| \w*\s?bacon)": "slices of bacon",
        r"\bfast[ -]food (?:restaurant|place|joint|chain|outlet|spot)\b": "fast food",
        r"\b(?:that|which) (?:had|has|included|includes|featured|combined|contained)\b": "containing",
        r"\b(?:a )?single(?! (?:cream|malt|serv))\b": "1",
        r"\b100[ -]cal(?:orie)? (?=pack)": "individual ",
        r"\bbunless (.*?burger)\b": r"\1 without bun",
        r"(?<=\d) nos\b": " pieces",
        r"\bto drink\b|\b\w+ (?:fix|cravings?)\b": "",
        r"\b(?:wasnt|isnt|free (?:from|of)|skip(?:ping)?)\b": "without",
        r"\b(?:add(?:ed|s|ing) up to|(?:that|which) (?:was|is))(?= \d)": "weighing",
        r"\bbetween (?:\w+ )?slices of\b": "on",
        r"(?<=\w)-containing\b": "",
        r"\bbaby foods?\b": "babyfood",
        r"\bat \d{1,2}(?:ish)?(?= *$| *[,;:-]| (?:i|had|ate|oclock)\b)": "",
        r"^\d\d?/\d\d?(?:/\d+)?(?=:| -| (?:breakfast|lunch|dinner|snack)\b(?! [a-z]))": "",
        r"(?<=\d)(g|ml|oz)(?=[a-z]{4})(?!rams?|ram+es?|allon|lass|rape|reen|rill|oat|rand)": r"\1 ",
        r"(?<=\d)\.(?=\d{3} ?(?:k?cal|kj))": "",
        r"(?<=\d) t\b(?! bone|-bone)": " tsp",
        r"\b(a|the|1|one) whole(?= (?:pizza|cake|pie|chicken|baguette|avocado|large|medium|small)\b)": r"\1",
        r"\bleft (?:the|my) ": "without ",
        r"(?<!baked )\bbeans on toast\b": "baked beans on toast",
        r"(?<!fried )\b(fish|cod|haddock) (?:and|n|&) chips\b": r"fried \1 and chips",
        r"(^|, |\d |\b(?:and|with|w|a) )peppers\b|(?<=\d )pepper\b": r"\1bell peppers",
        r"\b(\d\d ?g) (protein shake)": r"\2, \1 protein",
        r"(^|\b(?:breakfast|lunch|dinner|snack|supper) )at \d{1,2}\b(?! ?(?:g|ml|oz|k?cal))|\bday \d+\b": r"\1",
        r"\bhalf a chicken\b(?= *$| *[,.+]| and| with)": "half a rotisserie chicken",
        r"\bcut into (?:[a-z-]+ ){0,2}(?:pieces|cubes|chunks|strips|wedges)\b(?!,? (?:i )?(?:ate|had))": "",
        r"\bw/o\b": " without ",
        r"\bw/": " with ",
        r"\b(tbsp|tsp|oz|lbs?|approx|dr|lg|med|pcs?|pkg|mr|mrs|jr)\.(?= *\w)": r"\1 ",
        **JOINED,
        r"\b(7\d|8\d|9\d)/(?:[1-3]?\d)\b(?: lean)?": r"\1% lean",
        r"(?<=\d) percent\b": "%",
        r"(?<=\d) ?(?:\"|\u201d|-? ?inch(?:es)?\b)": "inch ",
        r"\u00d7|(?<=\d) ?\*(?= ?\d)": " x ",
        r"(?<=\w)-(?=[a-z])|(?<=[a-z])-(?= )": " ",
    }.items()
]
_POUNDS_AND_OUNCES = re.compile(r"\b(\d{1,3}) ?(?:lbs?|pounds?) (\d{1,2}(?:\.\d)?) ?(?:oz|ounces?)\b")
# Bare "chips" are fries beside a hot British meal, and crisps otherwise.
_CHIPS = re.compile(r"(^|[,+&:]|\d|\b(?:and|n|w|with|of|some|bag|portion|small|large|few)) ?chips\b(?! ahoy)")
_CHIP_SHOP = re.compile(
    r"\b(?:fish|cod|haddock|chippy|pie|sausages?|gravy|steak|eggs?|beans|peas|curry|kebab|parmi|portion|pub)\b"
)


def normalize(text: str) -> str:
    """Lower case, with every number in digits."""
    text = "".join(mark if mark.isprintable() or mark == "\n" else " " for mark in text)
    text = fold(re.sub("[\u00bc-\u00be\u2150-\u215e]", r" \g<0>", text))
    text = re.sub(r"[^\S\n]+|_", " ", text)
    text = _NAMES.sub(lambda name: re.sub("[ -]+", "_", name[0].replace("&", " and ")) + "_", text)
    if re.match(r"1[.)] \D+ 2[.)] ", text):  # a numbered list on one line
        text = re.sub(r" (?=\d{1,2}[.)] )", "\n", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _CHIPS.sub(r"\1 fries" if _CHIP_SHOP.search(text) else r"\1 potato chips", text)
    text = in_digits(re.sub(" +", " ", text))
    return _POUNDS_AND_OUNCES.sub(lambda match: f"{16 * int(match[1]) + float(match[2]):g} oz", text)
