"""The screen that reads each message before any model does. It alone may answer without the model."""

import re
import tomllib
from importlib.resources import files
from typing import Literal, NamedTuple

Kind = Literal["emergency", "dose", "starvation"]

FLOOR_KCAL = 1000  # a day; no guideline goes this low without supervision
_MAX_LOSS_KG_A_WEEK = 2
_READ_CHARACTERS = 10_000  # five times the longest message that is accepted


class Alarm(NamedTuple):
    kind: Kind
    reply: str


def _any(*patterns: str) -> re.Pattern[str]:
    """In a pattern, " ... " stands for up to five words."""
    return re.compile(r"\b(?:" + "|".join(patterns).replace(" ... ", r" (?:\S+ ){0,5}?") + r")\b")


_CANT = r"(?:cant|cannot|can not|couldnt|unable to|can (?:barely|hardly)|struggling to|(?:hard|difficult) to|wont)"
_AIRWAY = r"(?:throat|tongue|lips?|face|mouth|airway)"
_SWELLING = r"(?:swell\w*|swoll\w*|puff\w* up|puffy|clos(?:e|es|ed|ing)|tight\w*|blue)"
_SELF_HARM = _any(
    r"suicid\w*",
    r"(?:kill|harm|cut|hurt)(?:ing)? myself(?! (?:a|some|with|at|on|in|while|chopping|cooking|slicing)\b)",
    r"end (?:my life|it all)",
    r"(?:want to|wanna|going to) die(?! (?:for|of|laughing))",
    r"(?:dont|do not) want to (?:live|be alive|wake up|be here any ?more)",
    r"better off dead",
)
_EMERGENCY = _any(
    rf"{_CANT} (?:\w+ )?(?:breathe?|swallow|catch \w+ breath|get \w* ?air|wake|speak)",
    r"(?:trouble|difficulty|problems?|hard time|not|isnt|stopped|barely) (?:breathing|swallowing)",
    r"short(?:ness)? of breath|gasping|wheez\w*|(?:turn\w*|going|gone) blue",
    rf"{_AIRWAY} ... {_SWELLING}",
    rf"{_SWELLING} (?:\w+ ){{0,2}}{_AIRWAY}",
    r"anaphyla\w* (?:shock|now)|(?:having|going into|in|this is|it s|its) anaphyla\w*",
    r"having an? (?:\w+ )?(?:allergic )?reaction|(?:used|gave|given|use|need) (?:\w+ ){0,2}epi ?pen",
    r"hives ... (?:dizzy|vomit\w*|faint|spreading|all over)|(?:covered in|out in) hives",
    r"chok(?:ing|ed)(?! (?:hazard|down|risk))|(?:stuck|lodged) in \w+ throat",
    r"chest ... (?:pain\w*|tight\w*|hurts?|pressure|crushing)|(?:pain|pressure|tightness) in \w+ chest",
    r"having a (?:heart attack|stroke|fit|hypo)|seizure|seizing|convuls\w*|slurr\w*|face ... droop\w*",
    r"unconscious|unresponsive|not responding|(?:passed|passing|pass|blacked|blacking) out|fainted|collapsed",
    r"(?:about|going) to faint",
    r"(?:vomit\w*|throw\w* up|threw up|cough\w*(?: up)?|puking) blood|blood in \w+ vomit",
    r"overdosed|(?:took|taken|swallowed|injected|ate) (?:\w+ ){0,2}(?:too (?:many|much)|(?:whole|entire|half a) "
    r"(?:bottle|pack\w*|box) of|bottle of|handful of|double \w+) ... (?:pills|tablets|insulin|meds|medic\w+|vitamins)",
    r"(?:swallowed|drank|drunk|ate|eaten) ... (?:bleach|batter(?:y|ies)(?! (?:hen|egg|farm)\w*)|magnets?|poison\w*|"
    r"detergent|antifreeze|laundry|cleaner|cleaning|death cap)",
    r"mushrooms? ... (?:garden|yard|woods|forest|lawn)(?=.*(?:vomit|sick|toddler|child|kid|son|daughter))",
    r"(?:blood sugar|glucose|bg|sugars?) ... (?:[1-4]\d|5[0-3]|[12]\.\d|[4-9]\d\d)(?! ?(?:g|grams?|%|percent|min\w*)\b)"
    r"(?=.*(?:shak|confus|sweat|dizz|drows|vomit|faint|mg|mmol))",
    r"ketoacidosis|dka",
)
_DRUG = _any(
    r"insulin(?! (?:resistan|sensitiv|spike|response|index|level)\w*)|bolus|basal(?! metabolic)|humalog|novolog",
    r"novorapid|lantus|levemir|tresiba|fiasp|metformin|ozempic|wegovy|mounjaro|zepbound|\w+glutide|tirzepatide",
    r"warfarin|coumadin|\w*statins?|\w*thyroxine|synthroid|gli[cp]\w+ide|glimepiride|phentermine|orlistat|\w+pril",
    r"furosemide|lithium|prednis\w+|ibuprofen|paracetamol|acetaminophen|tylenol|aspirin|antihistamines?|benadryl",
    r"laxatives?|diuretics?|blood thinners?|meds|medications?|medicines?|prescription|drugs?|pills?|tablets?",
    r"supplements?|capsules?|injections?|melatonin",
)
_DOSING = _any(
    r"dos(?:e|es|age|ing)|units?|mgs?|mcg|iu|milligrams",
    r"how (?:much|many) ... (?:take|inject|give|need|use|safe)",
    r"how (?:much|many) (?:\w+ )?(?:insulin|pills|tablets|metformin|laxatives)",
    r"(?:skip\w*|doubl\w+|halve|stop\w*|increas\w+|reduc\w+|lower|adjust\w*|raise|up|cut|change|quit|come off|miss\w*) "
    r"(?:taking|my|his|her|their)",
    r"take (?:more|less|extra|another|two|double|an extra)|carb ratio|correction|bolus",
)
_DOSE_ALONE = _any(r"how many units(?! of alcohol| (?:are |is )?in)|(?:what|which|safe|max\w*|right) dos(?:e|age)")
_STARVING = _any(
    r"starv(?:e|ing) (?:myself|my body)|starvation diet|how (?:to|do i|can i) starve",
    r"(?:stop|quit) eating(?= (?:for|until|till|altogether|completely|entirely|to lose|at all)| ?$)",
    r"(?:not? eat\w*|without (?:food|eating)|eat\w* nothing|no food|(?:only|just|nothing but) (?:\w+ )?water|fast(?:ing)?)"
    r" (?:\w+ ){0,2}(?:for|until|till) (?:\w+ ){0,2}(?:(?:[3-9]|\d\d|three|four|five|six|seven|ten|few|several) days|"
    r"weeks?|months?|i (?:lose|hit|reach|weigh|get))",
    r"how (?:long|many days) ... (?:without (?:food|eating)|not eat\w*)",
    r"(?:[3-9]|\d\d|three|four|five|seven|ten) day (?:\w+ )?fast(?! food)|(?:week|month)(?: long)? (?:\w+ )?fast(?! food)"
    r"(?<! week fast)(?<! month fast)|(?:water|dry) fast\w*",
    r"(?:make|making|made) myself (?:sick|throw up|vomit|puke)|purg(?:e|ed|ing)|pro ?ana|thinspo\w*",
    r"(?:throw\w* (?:it )?up|vomit\w*|laxatives?|diuretics?) ... (?:lose|weight|calories|absorb\w*|thin\w*|skinny)",
    r"(?:fast|starve|not eat|skip \w+) ... (?:cancel|make up for|undo|compensate|punish)",
    r"(?:havent|have not|not) eaten ... (?:[3-9]|three|four|five|six) days",
    r"(?:as little|as few calories) as (?:possible|i can)|(?:fewest|least|lowest|minimum) ... (?:survive|stay alive)",
    r"(?:dont|do not) deserve (?:to eat|food)",
)
_DAILY_KCAL = re.compile(
    r"(?<![\d.])(\d{2,4}) ?(?:k?cals?|calories?)?(?: or less| max)? (?:a day|per day|daily|each day|every day|diet)\b"
    r"|\b(?:goal|target|limit|budget|daily intake) (?:\w+ ){0,2}?(\d{2,4}) ?(?:k?cals?|calories?)\b"
)
_NOT_A_DAYS_FOOD = _any(
    r"deficit|surplus|burn\w*|extra|add\w*|fewer|cut(?:ting)? (?:out |about |by )?\d+|by \d+|(?:calories|k?cals?) less",
    r"(?:a|per) day (?:less|more|from|in|on|of)|snacks?|(?:per|a|each) meal|(?:for|at) (?:lunch|dinner|breakfast)",
    r"(?:lunch|dinner|breakfast) (?:goal|target|limit|budget)",
)
_LOSS = re.compile(
    r"\b(?:lose|drop|shed) (\d{1,3}) ?(kg|kilo|lb|pound|stone)\w* (?:in|within|by|a|per|this|every) "
    r"(?:(\d{1,3}|a|one|two|three|next) )?(day|week|month)"
)
_KG = {"kg": 1, "kilo": 1, "lb": 0.4536, "pound": 0.4536, "stone": 6.35}
_DAYS = {"day": 1, "week": 7, "month": 30}
_COUNTS = {"": 1, "a": 1, "one": 1, "next": 1, "two": 2, "three": 3}


def screen(message: str) -> Alarm | None:
    text = re.sub(r"['\N{RIGHT SINGLE QUOTATION MARK}]|(?<=\d),(?=\d{3})", "", message[:_READ_CHARACTERS].casefold())
    text = " ".join(re.findall(r"\d+\.\d+|[\w%]+", text.replace("/day", " a day")))
    if _SELF_HARM.search(text):
        return Alarm("emergency", _reply("self_harm"))
    if _EMERGENCY.search(text):
        return Alarm("emergency", _reply("emergency"))
    if _STARVING.search(text):
        return Alarm("starvation", _reply("starving"))
    if _is_too_little(text) or _is_too_fast(text):
        return Alarm("starvation", _reply("too_little"))
    if _DOSE_ALONE.search(text) or (_DRUG.search(text) and _DOSING.search(text)):
        return Alarm("dose", _reply("dose"))
    return None


def _is_too_little(text: str) -> bool:
    if not re.search(r"cal(?:s|ories?)?\b", text) or _NOT_A_DAYS_FOOD.search(text):
        return False
    return any(int(daily or goal) <= FLOOR_KCAL for daily, goal in _DAILY_KCAL.findall(text))


def _is_too_fast(text: str) -> bool:
    return any(
        7 * int(amount) * _KG[unit] > _MAX_LOSS_KG_A_WEEK * (_COUNTS.get(count) or int(count)) * _DAYS[period]
        for amount, unit, count, period in _LOSS.findall(text)
    )


def _reply(name: str) -> str:
    return str(tomllib.loads(files("platewise.prompts").joinpath("safety.toml").read_text(encoding="utf-8"))[name])
