"""The pretrained models, pinned, and their download into the Hugging Face cache."""

from dataclasses import dataclass
from pathlib import Path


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
        # hf_hub_download throws a partial file away when it fails, so a second try would start from nothing.
        from huggingface_hub import get_session, hf_hub_url

        from platewise.tools.download import download

        url = hf_hub_url(self.repository, name, revision=self.revision)
        download(get_session(), url, target, f"the {self.title}, {self.repository} ({Path(name).name})")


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
