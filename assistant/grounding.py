"""The check between the model and the user: a sentence may say only what its sources say.

Sources and replies go through the same reader, which turns text into claims. A sentence passes when each of its
claims is also a claim of a tool result, of the state or of the user.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from platewise.tools.advice.restrictions import ALLERGENS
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
    r"|\b(?P<fit>good|partial|poor) fit\b(?: for (?P<goal>[a-z ]+))?"
)
_NEGATED = re.compile(r"(?:\bnot|n't) (?:\w+ ){0,2}$")
# These pass only word for word: a comparison, or what a food is free of.
_QUOTED_ONLY = re.compile(
    rf"[^,]*\b(?:has more|about the same) {_NUTRIENT}|\b\w+[ -]free\b|\b(?:no|without) (?:{'|'.join(ALLERGENS)})"
    r"|\b(?:vegan|vegetarian|co?eliac|halal|kosher)"
)
_RESERVED = re.compile(r"\b(?:al+erg\w*|safe(?:ly)?|saved|logged|recorded|your diary)\b|https?:")  # for code alone
_ATTRIBUTED = re.compile(r"\byou (?:said|mentioned|asked|gave|aim)|\byour (?:goal|target)")
_AFTERWARDS = re.compile(r"that (?:would )?(?:make|take|bring)")  # a total after a change, not the meal's own
_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=\S)|\n+")
_NEW_SUBJECT = re.compile(r"\n|(?<= g\))(?:,| and) |(?<=\.) (?=that makes)")


class Claim(NamedTuple):
    value: str  # a number, a range, or a judgement such as "high"
    unit: str
    nutrient: str  # empty for a weight or a count


class Grounds:
    def __init__(self, sources: Iterable[str], said: Iterable[str] = ()) -> None:
        """`sources` are tool results and the state, a line for each subject. `said` is the user's own text."""
        lines = [line for source in sources for line in _NEW_SUBJECT.split(source.lower())]
        self._text = " ".join(lines)
        self._words = set(key(self._text).split())
        self._said = {claim for text in said for _, claim in _claims(text.lower()) if claim.unit != "judgement"}
        self._subjects: dict[Claim, list[set[str]]] = {}
        for line in lines:
            for position, claim in _claims(line):
                self._subjects.setdefault(claim, []).append(set(" ".join(_subjects(line, position)).split()))

    def fault(self, sentence: str) -> str | None:
        """Why the sentence may not be shown, or None if it may."""
        text = sentence.lower()
        if reserved := _RESERVED.search(text):
            return f"only code may say '{reserved[0]}'"
        for match in (*_SPELLED.finditer(text), *_QUOTED_ONLY.finditer(text)):
            if match[0].strip() not in self._text:
                return f"no source says '{match[0].strip()}'"
        if numerals := [c for c in text if c.isnumeric() and not c.isascii() and c not in self._text]:
            return f"no source gives {numerals[0]}"
        for food in foods_named(text):
            if not set(food.split()) <= self._words:
                return f"no source names {food}"
        for position, claim in _claims(text):
            is_the_users = claim in self._said and _ATTRIBUTED.search(text)
            if not is_the_users and not self._gives(claim, " ".join(_subjects(text, position)[-1:])):
                return f"no source gives {' '.join(claim).strip()}"
        return None

    def covers(self, line: str) -> bool:
        """Whether the sources already make every claim of the line, if it has any."""
        claims = {claim for _, claim in _claims(line.lower())}
        return bool(claims) and claims <= self._subjects.keys()

    def _gives(self, claim: Claim, subject: str) -> bool:
        """A food's figure must be that food's, and a figure with no food before it must be the meal's."""
        words = set(subject.split())
        return any(words <= known if words else not known for known in self._subjects.get(claim, ()))


def split_sentences(text: str) -> list[str]:
    """A sentence ends only once the next has begun, so in a stream all but the last are whole."""
    return _BOUNDARY.split(text)


def _subjects(text: str, position: int) -> list[str]:
    """What a claim at this position may be about, the likeliest last."""
    return ["afterwards"] if _AFTERWARDS.match(text) else foods_named(text[:position])


def _claims(text: str) -> Iterator[tuple[int, Claim]]:
    """Each amount and judgement in lower-case text, with its position."""
    for match in _JUDGEMENT.finditer(text):
        level = (match["level"] or match["predicate"] or match["fit"]).replace("rich", "high")
        negated = _NEGATED.search(text[: match.start("predicate") if match["predicate"] else match.start()])
        about = _NUTRIENT_OF.get(match["nutrient"] or match["subject"], match["goal"] or "")
        yield match.start(), Claim(f"not {level}" if negated else level, "judgement", about)
    for match in _AMOUNT.finditer(text):
        unit = _UNITS.get(match["unit"]) or key(match["unit"] or "")
        nutrient = ""
        if unit in ("g", "mg", "%"):
            named = match["nutrient"] or ("" if match["of"] and unit != "%" else _topic(text[: match.start()]))
            # Salt is 2.5 times its sodium, so an amount of one is not an amount of the other.
            nutrient = named if named == "salt" else _NUTRIENT_OF.get(named, "")
        numbers = (re.sub(r",|\.0+$", "", number) for number in (match["first"], match["second"]) if number)
        yield match.start(), Claim(" to ".join(numbers), unit, "" if unit == "%" else nutrient)


def _topic(before: str) -> str:
    """The nutrient that a bare amount belongs to: the last one named in its sentence, unless a food came since."""
    sentence = _BOUNDARY.split(before + "x")[-1]
    for match in reversed(list(re.finditer(rf"\b{_NUTRIENT}", sentence))):
        since = sentence[match.end() :]
        return "" if foods_named(since) or re.search(r"\(.*\d", since.rpartition(")")[2]) else match[0]
    return ""
