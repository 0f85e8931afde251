"""The photo tool's time on phone-sized photos, and its memory over a large folder."""

import subprocess
import sys
from collections.abc import Sequence
from io import BytesIO
from itertools import cycle, islice
from mmap import PAGESIZE
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from PIL import Image

from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.estimate import estimate_photo
from platewise.tools.photo.images import SUFFIXES, load_photo

_PHONE_PX = (4032, 3024)
_TIMED = 10
_GRAIN = 6  # levels of sensor noise, which make the file as large as a phone's
_NOTE = "no dressing, and the rice is 200 g"


def time_photos(folder: Path, count: int) -> dict[str, object]:
    if not (photos := sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)):
        raise PlatewiseError(f"{folder} holds no photos.")
    batch = _run_folder(photos, count)
    files = [_as_from_a_phone(path) for path in islice(cycle(photos), _TIMED + 1)]
    estimate_photo(files.pop(), _NOTE)
    return {
        "megabytes": round(median(map(len, files)) / 1e6, 1),
        "twelve_megapixels_s": _times(files, ""),
        "with_a_note_s": _times(files, _NOTE),
        "folder": batch,
    }


def _times(files: Sequence[bytes], note: str) -> dict[str, float]:
    times = []
    for file in files:
        start = perf_counter()
        estimate_photo(file, note)
        times.append(perf_counter() - start)
    return {"median": round(median(times), 2), "slowest": round(max(times), 2)}


def _as_from_a_phone(path: Path) -> bytes:
    pixels = np.asarray(load_photo(path).resize(_PHONE_PX), np.int16)
    pixels = pixels + np.random.default_rng(0).integers(-_GRAIN, _GRAIN + 1, pixels.shape, np.int16)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file := BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def _run_folder(photos: Sequence[Path], count: int) -> dict[str, object]:
    """`platewise photo FOLDER --json` in a process of its own."""
    with TemporaryDirectory() as folder:
        for number, photo in enumerate(islice(cycle(photos), count)):
            Path(folder, f"{number}{photo.suffix}").symlink_to(photo.resolve())
        command = [sys.executable, "-m", "platewise.assistant.cli", "photo", folder, "--json"]
        start, resident_gb = perf_counter(), []
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for _ in process.stdout or ():
                pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
                resident_gb.append(round(pages * PAGESIZE / 1e9, 2))
    return {
        "photos": len(resident_gb),
        "seconds": round(perf_counter() - start),
        "memory_gb_at_each_tenth": resident_gb[count // 20 :: max(count // 10, 1)],
    }
