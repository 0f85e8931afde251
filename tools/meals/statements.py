"""The clauses of a message that may be about the plate in a photo. Questions, wishes and other meals are not."""

import re
from collections.abc import Iterator

from platewise.tools.meals.recipes import WEIGHT

IT_IS = re.compile(
    r"\b(?:its|it (?:is|was)|thats|theyre|th(?:is|at) (?:is|was)|th(?:ose|ese|ey) (?:are|were)|actually)\b"
)
_SOMEONE = (
    r"(?:he|she|wife|husband|hubby|partner|(?:boy|girl)?friend|bf|gf|kid|son|daughter|toddler|baby|mum|mom|dad|sister"
    r"|brother|grandma|nan|roommate|coworker|dog|cat|some(?:one|body) else)"
)
_EAT = (
    r"(?:eat|eating|eaten|have|having|touch|touched|use|using|drink|drinking|finish|add|put|count|include|get(?: to)?)"
)
_DIDNT = r"(?:didnt|did not|wont|will not|havent|not)(?: even| actually| be| gonna| going to| end up)*"
_THE = r"(?:the|my|that|those)"
_SWAP = r"(?:swap(?:ped)?|replaced?|changed?|switch(?:ed)?)(?: out)? (?:the )?([a-z ]+?) (?:for|with|to)"
_MEAL = r"breakfast|brunch|lunch|dinner|supper"
# Many ways of saying a few things, in the wording that is read later. "_gone_" marks a clause's foods as not eaten,
# and "_swap_" a change that holds only if the food is on the plate.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\b(?:what|that) (?:looks like|you (?:think is|thought was|called)) (?:an? |the )?": "the ",
        r"\b(?:it |this |i know it )?(?:may |might )?looks? like ([a-z ]+?),? but\b": r"not \1,",
        rf"(^|[,.] |please |pls ){_SWAP} (?=[a-z])": r"\1_swap_ the \2 is ",
        rf"\bi {_SWAP} ": r"_swap_ the \1 is ",
        r"\b(the [a-z ]+?) should (?:be|say) (?=[a-z])": r"_swap_ \1 is ",
        r"\b(?:what (?:you|u) (?:cant|dont) see is|(?:dont|do not) forget)\b": "theres",
        r'"|\bif (?:(?:it|that|this) (?:helps|matters)|(?:you|u) (?:can|cant) (?:tell|see))\b': "",
        r"\b(?:rather than|in place of)\b": "instead of",
        r"\b(?:more|less) than (?:that|it looks|you think)\b|\b(?:i think|i believe|i guess|pretty sure)\b": " ",
        r"\b(?:from (?:last night|yesterday)|(?:last nights|yesterdays|tonights))\b": " ",
        rf"\b({_MEAL}) tonight(?= is|:)|\b(made [a-z ]+?) (?:this morning|tonight)\b": r"\1\2",
        rf"\b(?:that )?(?:my|the) {_SOMEONE} (?:made|cooked)\b": "made",
        rf"\b(?:is|are|was|were|belongs? to) (?:for )?(?:my |the )?(?:\w+ )?(?:{_SOMEONE}s|hers|his)"
        r"(?= *$|[,.!;]| so| not)"
        rf"|\b(?:is|are|was|were) for (?:my |the )(?:{_SOMEONE}s?|table)\b|\bbelongs? to\b"
        rf"|\b(?:my |the )?{_SOMEONE}s? (?:ate|had|stole|took|got)(?: all)? (?={_THE}\b)"
        rf"|\b(?:gave|fed|threw|tossed(?= out| away)|binned|saving|saved|never (?:touched|ate))(?: away| out)?"
        rf"(?= {_THE}\b)"
        r"|\b(?:without|arent|werent|not) (?:mine|part of|for me|eaten)\b|\b(?:went )?in the (?:bin|trash|background)\b"
        r"|\b(?:left )?(?:uneaten|untouched)\b|\b(?:just|only) (?:an? |for )?(?:garnish|decoration|show)\b"
        r"|\b(?:had|ate) none(?! of)\b|\bstayed on the plate\b": " _gone_ ",
        rf"(_gone_ +{_THE} [a-z ]+?) (?:to (?:my|the|a) \w+|for (?:later|tomorrow|\w+)|away|out)\b": r"\1",
        rf"\b(?:{_DIDNT} {_EAT}|(?:dont|do not) (?:count|include|log|add)|(?:had|ate) none of|couldnt eat(?= {_THE}))\b"
        r"|\bthere (?:arent|werent|is not|are not)\b|\b(?:doesnt|does not) have\b"
        r"|\b(?:forget(?: about)?|passed on|left all(?: of)?|ditched|omit(?:ted)?)(?= the\b)"
        r"|\b(?:ignore|skipped|exclude|delete|removed?)\b"
        r"|\b(?:took|take|picked|scraped|left|leave) (?:off|out)\b": "without",
        r"\b(?:took|take|picked|scraped|peeled|leave) ((?:the|it|them)\b[a-z ]*?) (?:off|out)\b": r"without \1",
        r"\b(?:no|not|without)(?: (?:any(?: of)?|extra|added|actually|really"
        r"|(?:cooked|fried) (?:in|with)))+\b": "without",
        r"\b(?:arent|werent)\b": "not",
    }.items()
]
_SENTENCE = re.compile(r"(?:[^.;!?\n]|(?<=\d)\.(?=\d))+\??")
_CLAUSE_END = re.compile(
    r",| - |\b(?:but|(?<!is )(?<!was )(?<!are )(?<!were )so|because|cuz|cos|since|tho|though|btw)\b"
    r"|\band (?=(?:i|also|there|theres|no|without|added|(?:the )?\w+(?: \w+)? (?:is|was|are|were|weigh\w+))\b)"
    r"|(?<!\bis)(?<!was)(?<!think)(?<!say)(?<!said)(?<!sure)(?<!that)(?<!like)(?<!when)"
    r" (?=(?:its|thats|theyre|theres|it (?:is|was)|th(?:ose|ese|ey) (?:are|were))\b)"
)
_ASKING = re.compile(
    r"\b(?:hows?|whats?|which(?! (?:is|was|has)\b)|why|would|should|could|can (?:i|we|you|u)|do (?:i|you|u)|does|will"
    r"|suggest\w*|recommend\w*|(?:give|show|tell|help|find) me|swap\w*|replace|make (?:it|this)"
    r"|something|ideas?|look ?up"
    r"|am i|any (?:idea|tip|good)|(?:is|was|are) (?:this|that|it|there|these|those)\b(?! a?$))\b"
    r"|\b(?:calories|cals|kcal|macros|protein|carbs|fat|fib(?:er|re)|sodium|iron|nutrition\w*|calorie count)"
    r" (?:in|of|for)\b"
    r"|^ *(?:and |also |ok )?(?:is|are|do|did|can|any)\b"
)
_ASKED_OF = re.compile(
    r"\b(?:many|much|calories|cals|macros|protein|carbs)\b.*?\b(?:(?:in|for) (?:this|my|these) |(?=without ))(.+)"
)
_ELSEWHERE = re.compile(
    r"\b(?:al+erg\w*|intoleran\w*|yesterday|tomorrow|tonight|later|earlier|last (?:night|week|time)|next|usually"
    r"|normally|always|never|every|want\w*|wanna|wish\w*|need\w*|trying|crav\w*|hate|love|prefer|miss|(?:i|dont) like"
    r"|(?:dont|cant|cannot) (?:eat|have)|avoid\w*|thinking|planning|going to|gonna|might|if|vs|versus|than|compar\w*"
    r"|better|goal|per|my weight|target|diabet\w*|blood|doctor|cutting|gave up|quit"
    r"|(?:almost|nearly) (?:got|had|ordered|without)|shouldve|already|this morning|fridge|freezer|shopping|groceries"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?(?! roast| dinner| lunch)|weekend|this (?:week|month|year)|tmrw?"
    r"|lent|tempted|buy|ill|used to|as a kid|(?:sick|tired) of|favou?rites? (?:foods? )?(?:is|are)|trainer|coach|menu"
    rf"|(?:they|{_SOMEONE}s?) (?:had|has|got|ordered|is having|ate|weighs))\b"
)
_SUPPOSING = re.compile(r"\b(?:if|whether|unless|suppose|pretend|imagine|wish|hope|heard|read)\b")
_REASON = re.compile(r"\b(?:im |i am |i )?(?:trying|want|need|hate|dont like|al+ergic|cutting)\b.*")
_OPINION = re.compile(
    r"\b(?:is|was|are|were|its|thats)(?: (?:a bit|a little|kinda|pretty|really|very|not))* (?:so|too|dry|cold|bland"
    r"|good|great|bad|nice|tasty|amazing|delicious|expensive|(?:un)?healthy|salty|soggy|burnt|(?:over|under)cooked)\b"
)
_WAS_WEIGHED = rf"\b(?:was|were|weigh(?:s|ed))(?: about| like)? {WEIGHT}"
_POINTED = re.compile(rf"{IT_IS.pattern}|{_WAS_WEIGHED}|\b_gone_\b|\bwithout {_THE}\b")
_REFERS_BACK = re.compile(rf" *(?:(?:it was|they were)\b|(?:\w+ )?{WEIGHT}\W*$)")
_LEFT_OFF = re.compile(r"^ *(?:i )?(?:no|without) (?!more)\w+(?: \w+)? *$")


def statements(text: str) -> Iterator[str]:
    """Of normalized text. "How many calories in this korma?" states that it is korma."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    has_two_meals = len(set(re.findall(_MEAL, text))) > 1
    for sentence in _SENTENCE.findall(text):
        is_aside = has_asked = False
        for clause in _CLAUSE_END.split(sentence):
            asking = _ASKING.search(clause)
            told = clause[: asking.start()] if asking else "" if clause.endswith("?") else clause
            fact = _REASON.sub("", told)
            is_pointed = _POINTED.search(fact) or (_LEFT_OFF.match(fact) and not has_asked)
            told = fact if is_pointed else told
            is_another_meal = has_two_meals and re.search(_MEAL, told) and not IT_IS.search(told)
            if _ELSEWHERE.search(told) or is_another_meal or (is_aside and _REFERS_BACK.match(told)):
                is_aside = True  # "allergic to nuts, eggs, milk"
            elif is_pointed or not (has_asked or (is_aside and not re.search(WEIGHT, told))):
                if not (opinion := _OPINION.search(told)):
                    yield told
                elif "without" in told[: opinion.start()]:
                    yield told[: opinion.start()]
                if asking and (subject := _ASKED_OF.search(clause)) and not _ELSEWHERE.search(clause):
                    yield subject[1].rstrip("?")
            if _SUPPOSING.search(clause):
                break
            has_asked |= bool(asking)
