"""The check between the model and the user: a sentence may say only what its sources say.

Sources and replies go through the same reader, which turns text into claims. A sentence passes when each of its
claims is also a claim of a tool result, of the state or of the user.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from platewise.tools.catalog.everyday import foods_named
from platewise.tools.catalog.words import key
from platewise.tools.nutrients import MEASURES, Nutrient

_NUTRIENT_OF: dict[str, Nutrient] = {word: name for name, measure in MEASURES.items() for word in measure.words}
_NUTRIENT = "(?<!blood )(?:" + "|".join(sorted(_NUTRIENT_OF, key=len, reverse=True)) + r")\b"
_UNITS = {
    **dict.fromkeys(("kcal", "calories", "calorie", "cals", "cal", "kilocalories"), "kcal"),
    **dict.fromkeys(("g", "gram", "grams"), "g"),
    **dict.fromkeys(("mg", "milligrams"), "mg"),
    **dict.fromkeys(("%", "percent"), "%"),
}
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:[./]\d+)?|\.\d+"
_AMOUNT = re.compile(
    rf"(?P<first>{_NUMBER})(?:\s*(?:to|-|\N{{EN DASH}})\s*(?P<second>{_NUMBER}))?"
    rf"[ -]*(?P<unit>%|[a-z]+)?(?:\s+(?P<of>of\s+)?(?P<nutrient>{_NUTRIENT})?)?"
)
_SPELLED = re.compile(
    r"\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|dozen|twice|double|triple)s?\b"
    rf"|\bone\s+(?:{'|'.join(_UNITS)})\b"
)
_JUDGEMENT = re.compile(
    rf"\b(?P<level>low|moderate|high|rich)[ -](?:in )?(?P<nutrient>{_NUTRIENT})"
    rf"|\b(?P<subject>{_NUTRIENT}) (?:is|are) (?:\w+ )?(?P<predicate>low|moderate|high)\b"
    r"|\b(?P<fit>good|partial|poor) fit\b"
)
_COMPARISON = re.compile(rf"[^,]*\b(?:has more|about the same) {_NUTRIENT}")
# Only code speaks of these.
_RESERVED = re.compile(
    r"\b(?:al+erg\w*|safe(?:ly)?|saved|logged|recorded|(?:gluten|dairy|nut|lactose)[ -]free)\b|https?:"
)
_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=\S)|\n+")


class Claim(NamedTuple):
    value: str  # a number, or a judgement such as "high"
    unit: str
    nutrient: str  # empty for a weight or a count


class Grounds:
    def __init__(self, sources: Iterable[str], said: Iterable[str] = ()) -> None:
        """`sources` are tool results and the state, a line for each subject. `said` is the user's own text."""
        lines = [line for source in sources for line in source.lower().splitlines()]
        self._text = " ".join(lines)
        self._lines = [(foods_named(line), {claim for _, claim in _claims(line)}) for line in lines]
        said = [text.lower() for text in said]
        self._said = {claim for text in said for _, claim in _claims(text) if claim.unit != "judgement"}
        self._claims = self._said.union(*(claims for _, claims in self._lines))
        self._words = set(key(" ".join([*lines, *said])).split())

    def fault(self, sentence: str) -> str | None:
        """Why the sentence may not be shown, or None if it may."""
        text = sentence.lower()
        if reserved := _RESERVED.search(text):
            return f"only code may say '{reserved[0]}'"
        for match in (*_SPELLED.finditer(text), *_COMPARISON.finditer(text)):
            if match[0].strip() not in self._text:
                return f"no source says '{match[0].strip()}'"
        if numerals := [c for c in text if c.isnumeric() and not c.isascii() and c not in self._text]:
            return f"no source gives {numerals[0]}"
        for food in foods_named(text):
            if not set(food.split()) <= self._words:
                return f"no source names {food}"
        for position, claim in _claims(text):
            if claim not in self._about(foods_named(text[:position])[-1:]):
                return f"no source gives {' '.join(claim).strip()}"
        return None

    def covers(self, line: str) -> bool:
        """Whether the sources already make every claim of the line, if it has any."""
        claims = {claim for _, claim in _claims(line.lower())}
        return bool(claims) and claims <= self._claims

    def _about(self, subject: Sequence[str]) -> set[Claim]:
        """A figure that follows a food's name must come from a line about that food."""
        lines = [claims for foods, claims in self._lines if subject and subject[0] in foods]
        return self._said.union(*lines) if lines else self._claims


def split_sentences(text: str) -> list[str]:
    """A sentence ends only once the next has begun, so in a stream all but the last are whole."""
    return _BOUNDARY.split(text)


def _claims(text: str) -> Iterator[tuple[int, Claim]]:
    """Each amount and judgement in lower-case text, with its position."""
    for match in _JUDGEMENT.finditer(text):
        level = (match["level"] or match["predicate"] or match["fit"]).replace("rich", "high")
        yield match.start(), Claim(level, "judgement", _NUTRIENT_OF.get(match["nutrient"] or match["subject"], ""))
    for match in _AMOUNT.finditer(text):
        unit = _UNITS.get(match["unit"]) or key(match["unit"] or "")
        nutrient = ""
        if unit in ("g", "mg", "%"):
            named = match["nutrient"] or ("" if match["of"] and unit != "%" else _topic(text[: match.start()]))
            # Salt is 2.5 times its sodium, so an amount of one is not an amount of the other.
            nutrient = named if named == "salt" else _NUTRIENT_OF.get(named, "")
        for number in filter(None, (match["first"], match["second"])):
            yield match.start(), Claim(re.sub(r",|\.0+$", "", number), unit, "" if unit == "%" else nutrient)


def _topic(before: str) -> str:
    """The nutrient that a bare amount belongs to: the last one named in its sentence, unless a food came since."""
    sentence = _BOUNDARY.split(before + "x")[-1]
    for match in reversed(list(re.finditer(rf"\b{_NUTRIENT}", sentence))):
        since = sentence[match.end() :]
        return "" if foods_named(since) or re.search(r"\(.*\d", since.rpartition(")")[2]) else match[0]
    return ""
