"""The clauses of a message that may be about the plate in a photo. Questions, wishes and other meals are not."""

import re
from collections.abc import Iterator

from platewise.tools.meals.recipes import WEIGHT

IT_IS = re.compile(r"\b(?:its|it (?:is|was)|thats|th(?:is|at) (?:is|was)|th(?:ose|ese|ey) (?:are|were)|actually)\b")
_SENTENCE = re.compile(r"(?:[^.;!?\n]|(?<=\d)\.(?=\d))+\??")
_CLAUSE_END = re.compile(r",| - |\b(?:but|so|because|cuz|tho|though|btw)\b")
_ASKING = re.compile(
    r"\b(?:hows?|whats?|which(?! (?:is|was|has)\b)|why|would|should|could|can (?:i|we|you|u)|do (?:i|you|u)|does|will"
    r"|suggest\w*|recommend\w*|(?:give|show|tell|help|find) me|swap\w*|replace|make (?:it|this)"
    r"|something|ideas?|look ?up"
    r"|am i|any (?:idea|tip|good)|(?:is|was|are) (?:this|that|it|there|these|those)\b(?! a?$))\b"
    r"|\b(?:calories|cals|kcal|macros|protein|carbs|fat|fib(?:er|re)|sodium|iron|nutrition\w*|calorie count)"
    r" (?:in|of|for)\b"
    r"|^ *(?:and |also |ok )?(?:is|are|do|did|can|any)\b"
)
_ASKED_OF = re.compile(r"\b(?:many|much|calories|cals|macros)\b.*?\b(?:(?:in|for) (?:this|my|these) |(?=without ))(.+)")
_ELSEWHERE = re.compile(
    r"\b(?:al+erg\w*|intoleran\w*|yesterday|tomorrow|tonight|later|earlier|last (?:night|week|time)|next|usually"
    r"|normally|always|never|every|want\w*|wanna|wish\w*|need\w*|trying|crav\w*|hate|love|prefer|miss|(?:i|dont) like"
    r"|(?:dont|cant|cannot) (?:eat|have)|avoid\w*|thinking|planning|going to|gonna|might|if|vs|versus|than|compar\w*"
    r"|better|goal|per|my weight|target|diabet\w*|blood|doctor|cutting|gave up|quit"
    r"|(?:almost|nearly) (?:got|had|ordered)|shouldve|already|this morning"
    r"|(?:he|she|they|wife|husband|friend|partner|kids?|son|daughter|bf|gf) (?:had|got|ordered|is having|ate))\b"
)


def statements(text: str) -> Iterator[str]:
    """Of normalized text. "How many calories in this korma?" states that it is korma."""
    for sentence in _SENTENCE.findall(text):
        clauses = _CLAUSE_END.split(sentence)
        for clause in clauses:
            asking = _ASKING.search(clause)
            told = clause[: asking.start()] if asking else "" if clause.endswith("?") else clause
            if _ELSEWHERE.search(told):
                if not IT_IS.search(sentence) and not re.search(WEIGHT, sentence):
                    break  # "allergic to nuts, eggs, milk"
                continue
            yield told
            if asking:
                if (subject := _ASKED_OF.search(clause)) and not _ELSEWHERE.search(clause):
                    yield subject[1].rstrip("?")
                break
