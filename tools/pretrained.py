"""The pretrained models, pinned, and their download into the Hugging Face cache."""

from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from filelock import FileLock

from platewise.tools.errors import PlatewiseError
from platewise.tools.progress import report

_PATIENCE_S = 60


@dataclass(frozen=True)
class Pretrained:
    title: str
    repository: str
    revision: str
    files: tuple[str, ...]

    @property
    def identity(self) -> str:
        return f"{self.repository}@{self.revision}"

    def fetch(self) -> Path:
        """The model's folder. The network is touched only if a file is missing."""
        from huggingface_hub import constants

        repository = "models--" + self.repository.replace("/", "--")
        folder = Path(constants.HF_HUB_CACHE, repository, "snapshots", self.revision)
        for name in self.files:
            if not (folder / name).exists():
                self._download(name, folder / name)
        return folder

    def _download(self, name: str, target: Path) -> None:
        import httpx2
        from huggingface_hub import hf_hub_url

        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not target.exists():
                    url = hf_hub_url(self.repository, name, revision=self.revision)
                    _resume(url, target, f"Downloading the {self.title} ({Path(name).name})")
        except (OSError, httpx2.HTTPError) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise PlatewiseError(
                f"Couldn't download the {self.title}, {self.repository} ({cause}). Check your internet connection "
                "and free disk space, then try again: the download carries on from where it stopped."
            ) from error


def _resume(url: str, target: Path, step: str) -> None:
    # hf_hub_download throws a partial file away when it fails, so a second try would start from nothing.
    from huggingface_hub import get_session

    partial = target.with_name(target.name + ".partial")
    # One byte is fetched twice, so that the range is valid even when the partial file is whole.
    start = max(partial.stat().st_size - 1, 0) if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=_PATIENCE_S) as response:
        response.raise_for_status()
        done = start if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        size = done + int(response.headers.get("Content-Length", 0))
        with partial.open("ab") as file:
            file.truncate(done)
            for chunk in response.iter_bytes(1 << 20):
                done += file.write(chunk)
                report(step, done / max(size, done))
    partial.replace(target)


CHAT_MODEL = Pretrained(
    "chat model",
    "HuggingFaceTB/SmolVLM-256M-Instruct",
    "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"),
)
PHOTO_ENCODER = Pretrained(
    "photo model",
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    ("config.json", "tokenizer.json", "model.safetensors"),
)
TEXT_ENCODER = Pretrained(
    "search model",
    "Xenova/all-MiniLM-L6-v2",  # sentence-transformers' model as ONNX: a search then needs no torch
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model_quantized.onnx"),
)
