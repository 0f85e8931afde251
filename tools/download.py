"""A download that carries on from where it stopped."""

from http import HTTPStatus
from pathlib import Path

import httpx2
from filelock import FileLock

from platewise.tools.errors import PlatewiseError
from platewise.tools.progress import report

_PATIENCE_S = 60


def download(client: httpx2.Client, url: str, target: Path, title: str) -> None:
    """Fetch `target` unless it is there. It appears only when whole."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                _resume(client, url, target, f"Downloading {title}")
    except (OSError, httpx2.HTTPError) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise PlatewiseError(
            f"Couldn't download {title} ({cause}). Check your internet connection "
            "and free disk space, then try again: the download carries on from where it stopped."
        ) from error


def _resume(client: httpx2.Client, url: str, target: Path, step: str) -> None:
    partial = target.with_name(target.name + ".partial")
    # One byte is fetched twice, so that the range is valid even when the partial file is whole.
    start = max(partial.stat().st_size - 1, 0) if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with client.stream("GET", url, headers=headers, follow_redirects=True, timeout=_PATIENCE_S) as response:
        response.raise_for_status()
        done = start if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        size = done + int(response.headers.get("Content-Length", 0))
        with partial.open("ab") as file:
            file.truncate(done)
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                report(step, done / max(size, done))
    partial.replace(target)
