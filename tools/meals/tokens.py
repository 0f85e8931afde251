"""Typed text as numbers, words and marks."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from platewise.tools.catalog.named import spellings
from platewise.tools.catalog.terms import chatter
from platewise.tools.catalog.words import fold, phrases, singular, words
from platewise.tools.meals.units import JOINED, SIZE_WORDS, units

_AND = {"&": "and", "n": "and"}
_LONGEST_NAME = 5  # words
NUMBER = r"\d+(?:\.\d+)?"  # as `normalize` writes every one
_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: at for at, word in enumerate(_ONES.split())} | {
    word: 20 + 10 * at for at, word in enumerate(_TENS.split())
}
_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8}
# Names that hold a word for an amount or a link. An underscore keeps each in one piece.
_NAMES = re.compile(
    r"\b(?:half[ -](?:and|n|&)[ -]half|quarter pounder|(?:7|seven)[ -]?up|v ?8|big macs?|pound cake|pot (?:pie|roast|noodle|"
    r"sticker)s?|cup (?:o |of )?noodles?(?= *$| *[,.;+]| and\b)|cup ?a ?soup|(?:three|3|five|5|seven|7|nine|9|12|four|4)[ -](?:bean|grain|cheese|"
    r"layer|spice|musketeers|guys)(?! (?:slice|stick|string|cube|burrito|taco|sandwich))|(?:thousand|1000) island|3[ -]?in[ -]?1|"
    r"fiber one|special k|chick[ -]fil[ -]a|in[ -]n[ -]out|a la \w+|(?:coke|cola|sprite|pepsi|pepper|monster|gatorade) zero|"
    r"zero (?:sugar|fat|calorie)|m ?[&n] ?ms?|pb ?[&n] ?j|a ?& ?w|ben (?:&|and) jerrys|sweet (?:and|n|&) (?:sour|low)|"
    r"(?:hot|salt) (?:and|n|&) (?:sour|vinegar)|cookies (?:and|n|&) cream|on the (?:cob|half shell)|bone[ -]in|little (?:debbie|caesars?|gem)|"
    r"pigs? in (?:a )?blankets?|toad in the hole|(?:sunny )side up|over (?:easy|medium|hard)|medium (?:rare|well|grain)|"
    r"(?:thin|medium|thick|regular)[ -]crust|thin mints?|ready[ -]to[ -]\w+|vitamin [a-e]|head cheese|egg drop|side salad)\b"
)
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
        r"\bw/o\b": " without ",
        r"\bw/": " with ",
        r"\b(tbsp|tsp|oz|lbs?|approx|dr|lg|med|pcs?|pkg|mr|mrs|jr)\.(?= *\w)": r"\1 ",
        **JOINED,
        r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,])": r"\1\2",
        r"(?<=\d),(?=\d)": ".",
        r"(?<![\w.])\.(?=\d)": "0.",
        r"(?<=\d) ?\u2044 ?(?=\d)": "/",
        r"\b(7\d|8\d|9\d)/(?:[1-3]?\d)\b(?: lean)?": r"\1% lean",
        r"(?<=\d) percent\b": "%",
        r"(?<=\d) ?(?:\"|\u201d|-? ?inch(?:es)?\b)": "inch ",
        r"\u00d7|(?<=\d) ?\*(?= ?\d)": " x ",
        r"(?<=\w)-(?=[a-z])|(?<=[a-z])-(?= )": " ",
    }.items()
]
# Bare "chips" are fries beside a hot British meal, and crisps otherwise.
_CHIPS = re.compile(r"(^|[,+&:]|\d|\b(?:and|n|w|with|of|some|bag|portion|small|large|few)) ?chips\b(?! ahoy)")
_CHIP_SHOP = re.compile(
    r"\b(?:fish|cod|haddock|chippy|pie|sausages?|gravy|steak|eggs?|beans|peas|curry|kebab|parmi|portion|pub)\b"
)
_TOKEN = re.compile(
    rf"(?P<word>{NUMBER} ?%|{NUMBER}inch|\w*_\w*)|(?P<times>\bx ?{NUMBER}(?![\d.]| ?(?:g|ml|oz)\b))|(?P<number>{NUMBER})|"
    r"(?P<plain>[^\W\d]+)|(?P<mark>[.;:!?\n+&,()/=@]|\s[-\u2013\u2014]+\s|[\u2013\u2014])|(?P<other>[^\s\"\u201c\u201d*~#-])"
)


class Token(NamedTuple):
    text: str
    value: float | None = None  # of a number
    is_times: bool = False  # "x2", which follows its food


def normalize(text: str) -> str:
    """Lower case, with every number in digits and a decimal point."""
    text = fold(re.sub("[\u00bc-\u00be\u2150-\u215e]", r" \g<0>", text))
    text = _NAMES.sub(
        lambda name: re.sub("[ -]", "_", name[0].replace("&", " and ")) + "_", re.sub(r"[^\S\n]+|_", " ", text)
    )
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _CHIPS.sub(r"\1 fries" if _CHIP_SHOP.search(text) else r"\1 potato chips", text)
    return _in_digits(re.sub(" +", " ", text))


def tokens(text: str) -> list[Token]:
    """Of normalized text. A known name that a link or an amount would split, such as "fish n chips", is one token."""
    found, joined = list(_tokens(text)), []
    at, forms = 0, [_form(token) for token in found]
    for phrase in phrases(forms, _fragile_names(), _LONGEST_NAME):
        length = phrase.count(" ") + 1 if phrase != forms[at] else 1
        joined.append(
            Token("_".join(_AND.get(one.text, one.text) for one in found[at : at + length]) + "_")
            if length > 1
            else found[at]
        )
        at += length
    return joined


def _form(token: Token) -> str:
    return _AND.get(token.text) or singular(token.text)


@cache
def _fragile_names() -> frozenset[str]:
    """Those with a word that isn't a plain part of a name, unless they start with an amount."""
    amounts = {*units(), *SIZE_WORDS}
    found = (
        words(name.replace("&", " and ")) for name in spellings() if " " in name and not re.search(r"\d|\bwith\b", name)
    )
    return frozenset(
        " ".join(_AND.get(word, word) for word in name)
        for name in found
        if any(word in chatter() or word in amounts for word in name)
        and (name[0] not in amounts or name[0] in ("big", "pot", "little"))
    )


def _tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        if match["number"] or match["times"]:
            yield Token(match[0], float(match[0].lstrip("x ")), bool(match["times"]))
        else:
            yield Token(match[0].strip(" ") or match[0])


def _in_digits(text: str) -> str:
    def spelled(match: re.Match[str]) -> str:
        return str(sum(_VALUES[word] for word in match[0].split()))

    def written(value: float) -> str:
        return f"{value:.12f}".rstrip("0").rstrip(".")

    tens, ones, parts = _TENS.replace(" ", "|"), _ONES.replace(" ", "|"), "|".join(_PARTS)
    text = re.sub(rf"\b(?:(?:{tens})(?: (?:{ones}))?|{ones})\b", spelled, text)
    text = re.sub(
        r"\b(?:(\d)|a) hundred(?: and)?(?: (\d\d)\b)?", lambda m: str(int(m[1] or 1) * 100 + int(m[2] or 0)), text
    )
    text = re.sub(r"\b(?:(\d) |an? )?(?<!leg )(?<!my )(half|(?:" + parts + r")s?)\b(?<!halves)", _fraction, text)
    text = re.sub(
        r"\b(\d+) ([a-z]+) and 1/2(?= of\b| *$|[,.])", r"\1 1/2 \2", re.sub(r"\ban? (\w+ and 1/2)", r"1 \1", text)
    )
    text = re.sub(
        r"(?<![\d.])(?:(\d{1,2})(?: and | & |[ -]))?(\d{1,3})/([1-9]\d?)(?!\d)(?:th|rd)?",
        lambda m: written(int(m[1] or 0) + int(m[2]) / int(m[3])),
        text,
    )
    text = re.sub(
        r"\b(?:a )?(?:couple|pair)\b|\bboth\b(?= [a-z]+s\b)", "2", re.sub(r"\b(?:a )?(?:few|several)\b", "3", text)
    )
    text = re.sub(r"\b(?:a )?dozen\b", "12", text)
    return re.sub(
        rf"({NUMBER})(?:-|\u2013| to | or )({NUMBER})(?![\d.]*%)",
        lambda m: written((float(m[1]) + float(m[2])) / 2),
        text,
    )


def _fraction(match: re.Match[str]) -> str:
    """ "3 quarters" is 3/4, but "2 half sandwiches" are two of them."""
    whole = _PARTS[match[2].removesuffix("s")] if match[2] != "halves" else 2
    return f"{match[1]} x 1/2" if match[1] and match[1] != "1" and whole == 2 else f"{match[1] or 1}/{whole}"
