"""Downloading USDA's releases into the catalog."""

import httpx2

from platewise.tools.catalog.importing import Imported, Unreadable, import_foods
from platewise.tools.catalog.index import catalog
from platewise.tools.download import download
from platewise.tools.settings import Settings

# The generic foods come first: they are small, and soon usable.
RELEASES = {
    "USDA survey foods": "FoodData_Central_survey_food_csv_2024-10-31.zip",
    "USDA Standard Reference": "FoodData_Central_sr_legacy_food_csv_2018-04.zip",
    "USDA Foundation foods": "FoodData_Central_foundation_food_csv_2026-04-30.zip",
    "USDA branded products": "FoodData_Central_branded_food_csv_2026-10-29.zip",
}


def missing_releases(*, products: bool = True) -> list[str]:
    """The titles of those that the catalog lacks."""
    held = {(pack.origin, pack.release) for pack in catalog().packs}
    return [
        title for title, name in RELEASES.items() if (title, name) not in held and (products or "branded" not in name)
    ]


def install(title: str) -> Imported:
    settings = Settings()
    target = settings.folder("downloads") / RELEASES[title]
    with httpx2.Client() as client:
        download(client, f"{settings.usda_url.rstrip('/')}/{target.name}", target, title)
    try:
        imported = import_foods(target, origin=title)
    except Unreadable:
        target.unlink()  # so that the next try fetches it afresh
        raise
    target.unlink()
    return imported
