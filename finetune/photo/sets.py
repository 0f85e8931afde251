"""Which reader a folder needs."""

from pathlib import Path

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.labelled import LABELS, read_labelled
from platewise.finetune.photo.nutrition5k import read_nutrition5k


def read_dishes(folder: Path, frames: Path | None = None) -> list[Dish]:
    return read_labelled(folder) if (folder / LABELS).exists() else read_nutrition5k(folder, frames)
