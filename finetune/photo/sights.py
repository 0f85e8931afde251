"""Gathers what a photo may show: the model-written scenes, and a name for each food in the catalog."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from platewise.finetune.photo.predictor import name_prompt
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.catalog.named import name_key, named, spellings
from platewise.tools.catalog.records import fingerprint
from platewise.tools.catalog.starter import read_records
from platewise.tools.catalog.terms import terms
from platewise.tools.catalog.words import DATA, read_table
from platewise.tools.photo.encoder import Encoder
from platewise.tools.photo.sights import EVERYDAY, Food, Scene, Sights

_OWN_DATA = Path(__file__).parents[1] / "data"
_SERVED, _TYPED, _RARE = 4, 3, 0  # commonness, on the scale of usual_names.csv
_NO_LOOK = re.compile("restaurant|fast food|school|infant|toddler|babyfood|cereals ready", re.IGNORECASE)
_CHAINS = re.compile(
    r"\b(?:mc\w+|big mac|quarter pounder|kfc|zinger|burger king|whopper|wendys?|baconator|panera|panda express|costco"
    r"|taco bell|subway|dominos?|pizza hut|chipotle|starbucks|five guys|sonic|popeyes?|chick.fil.a|arbys?|dunkin"
    r"|greggs|nandos?|papa johns?|little caesars?|in.n.out|double double|dairy queen|white castle|olive garden)\b"
)


def embed_sights(encoder: Encoder) -> Sights:
    foods, scenes = gather()
    others = (_OWN_DATA / "not_food.txt").read_text(encoding="utf-8").splitlines()
    captions = [*(scene.caption for scene in scenes), *others]
    vectors = encoder.texts([*(name_prompt(food.name) for food in foods), *(f"{one}." for one in captions)])
    return Sights(foods, scenes, len({name_key(food.label) for food in everyday_foods()}), Sights.pack(vectors))


def gather() -> tuple[list[Food], list[Scene]]:
    served = {
        row["caption"]: [(name.strip(), float(grams)) for name, grams in re.findall("([^;]+):([^;]+)", row["foods"])]
        for path in _scene_tables(foods=False)
        for row in read_table(path)
    }
    foods: dict[str, Food] = {}
    for food in _named_foods({name for items in served.values() for name, _ in items}):
        foods.setdefault(name_key(food.name), food)
    for food in _rare_foods([*foods.values()]):
        foods.setdefault(name_key(food.name), food)
    places = {name: at for at, name in enumerate(foods)}
    scenes = [Scene(text, [(places[name_key(name)], g) for name, g in items]) for text, items in served.items()]
    alone: dict[int, list[float]] = {}
    beside: dict[int, list[float]] = {}
    for scene in scenes:
        for at, grams in scene.foods:
            (alone if len(scene.foods) == 1 else beside).setdefault(at, []).append(grams)
    return [
        food._replace(
            commonness=max(food.commonness, _SERVED if at in alone or at in beside else _RARE),
            is_branded=bool(_CHAINS.search(food.name)),
            alone_g=median(alone[at]) if at in alone else None,
            beside_g=median(beside[at]) if at in beside else None,
        )
        for at, food in enumerate(foods.values())
    ], scenes


def _scene_tables(*, foods: bool) -> list[Path]:
    return [path for path in sorted((_OWN_DATA / "scenes").glob("*.csv")) if path.stem.endswith("_foods") == foods]


def _named_foods(in_scenes: set[str]) -> Iterator[Food]:
    """Of two with one name, the first stands."""
    yield from (Food(food.label, fingerprint(food.record), EVERYDAY) for food in everyday_foods())
    typed = [row["names"].partition(";")[0] for row in read_table(DATA / "named_foods.csv")]
    for name in (*sorted(in_scenes & spellings().keys()), *typed):
        yield Food(name, fingerprint((named(name) or spellings()[name]).record), _TYPED)
    for path in _scene_tables(foods=True):
        yield from (Food(row["name"], fingerprint(row["record"]), _TYPED, is_stand_in=True) for row in read_table(path))
    shipped = {fingerprint(record.name) for record in read_records(DATA) if not record.is_product}
    usual = sorted(
        read_table(DATA / "usual_names.csv"), key=lambda row: (row["food"] not in shipped, -int(row["commonness"]))
    )
    yield from (Food(row["name"], row["food"], int(row["commonness"])) for row in usual)


def _rare_foods(foods: list[Food]) -> Iterator[Food]:
    """The records that are no variant of a named food: the start of their name has a word that no name has."""
    said, covered = {term for food in foods for term in terms(food.name)}, {food.record for food in foods}
    records = (record for record in read_records(DATA) if not (record.is_product or record.names_a_brand))
    for record in sorted((one for one in records if not _NO_LOOK.match(one.name)), key=lambda one: len(one.name)):
        name = " ".join(re.sub(r"\(.*?\)|\(.*", "", record.name).lower().split(", ")[:2]).strip()
        if fingerprint(record.name) not in covered and not said.issuperset(terms(name)):
            said.update(terms(name))
            yield Food(" ".join(name.split()), fingerprint(record.name), _RARE)
