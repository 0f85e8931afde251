"""Where, and at what precision, the torch models run."""

from pathlib import Path
from typing import Any

import torch

from platewise.tools.settings import Settings


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def dtype() -> torch.dtype:
    """bfloat16 where the hardware computes in it; emulated, it is several times slower than float32."""
    choice = Settings().dtype
    if choice == "auto":
        if torch.cuda.is_available():
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        choice = "bfloat16" if native else "float32"
    return torch.bfloat16 if choice == "bfloat16" else torch.float32


def load_pretrained(architecture: Any, folder: Path, **options: Any) -> Any:
    """A transformers model from a local folder, ready for inference."""
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()  # loading one tower of a checkpoint would list every weight of the other
    return architecture.from_pretrained(
        folder, device_map=device(), local_files_only=True, **{"dtype": dtype()} | options
    )
