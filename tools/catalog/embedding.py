"""Sentence vectors for food names, from MiniLM."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from platewise.tools.pretrained import TEXT_ENCODER
from platewise.tools.progress import report

_MAX_TOKENS = 48
_BATCH = 64


@cache
def _model() -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    folder = TEXT_ENCODER.fetch()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.enable_padding()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # leave the cores to the chat model
    path = folder / "onnx" / "model_quantized.onnx"
    return tokenizer, onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def is_english(word: str) -> bool:
    """Whether it is among the 20,000 or so commonest words, which the tokenizer keeps whole."""
    return _model()[0].token_to_id(word) is not None


def embed(texts: Sequence[str], step: str | None = None) -> np.ndarray:
    """Unit vectors, (texts, 384). Progress is reported under the name `step`."""
    tokenizer, session = _model()
    order = np.argsort([len(text) for text in texts], kind="stable")  # similar lengths waste little on padding
    batches = []
    for start in range(0, len(texts), _BATCH):
        encodings = tokenizer.encode_batch([texts[at] for at in order[start : start + _BATCH]])
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        (hidden,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})
        batches.append(np.einsum("btw,bt->bw", hidden, mask.astype(np.float32)))
        if step:
            report(step, (start + _BATCH) / len(texts))
    vectors = np.concatenate(batches)[np.argsort(order)]
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
