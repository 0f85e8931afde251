"""Greedy decoding under a grammar.

On a CPU, a forward pass over several tokens costs little more than a pass over one. Replies quote their tool
results, so each pass also checks a guess at the next few tokens. The text is the same as without guessing.
"""

from collections.abc import Generator, Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from threading import Lock
from typing import Any

import numpy as np
import torch
from llguidance import LLMatcher
from llguidance.hf import from_tokenizer
from transformers import DynamicCache

from platewise.assistant.model.network import input_vectors, photo_vectors
from platewise.assistant.model.renderer import Prompt

_END = "<end_of_utterance>"
_GUESSED_TOKENS = 8


class Decoder:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self._network = network
        self._end = tokenizer.convert_tokens_to_ids(_END)
        self._vocabulary = from_tokenizer(tokenizer, n_vocab=network.lm_head.out_features, eos_token=self._end)
        self._photo_vectors = lru_cache(8)(partial(photo_vectors, network))
        self._lock = Lock()
        self._cache = DynamicCache()
        self._cached: list[int | str] = []  # what each cached position holds: a token, or part of a photo

    def write(self, prompt: Prompt, grammar: str, max_tokens: int) -> Generator[bytes]:
        """Each token's bytes, until the model ends its message or reaches the limit."""
        matcher = LLMatcher(self._vocabulary, grammar, log_level=0)
        if matcher.is_error():
            raise ValueError(f"The tools' schemas can't be compiled: {matcher.get_error()}")
        ids, limit = list(prompt.ids), len(prompt.ids) + max_tokens
        with self._lock:
            while len(ids) < limit:
                guess = matcher.compute_ff_tokens() or _repetition(ids)
                guess = guess[: min(matcher.validate_tokens(guess), limit - len(ids) - 1)]
                for logits, guessed in zip_longest(self._logits(ids + guess, prompt.photos, len(guess) + 1), guess):
                    allowed = np.frombuffer(matcher.compute_logit_bias(), np.uint8) > 0
                    token = int(np.where(allowed, logits, -np.inf).argmax())
                    if token == self._end:
                        return
                    matcher.consume_token(token)
                    ids.append(token)
                    yield self._vocabulary.decode_bytes([token])
                    if token != guessed:
                        break

    @torch.inference_mode()
    def _logits(self, ids: list[int], photos: Sequence[str], last: int) -> np.ndarray:
        """(last, vocabulary). Only what differs from the previous call goes through the network."""
        network = self._network
        # All photos share one placeholder id, so ids alone would take a new photo for the old one.
        parts = (photo for photo in photos for _ in range(network.model.image_seq_len))
        placeholder = network.config.image_token_id
        contents = [next(parts) if token == placeholder else token for token in ids]
        pairs = zip(self._cached, contents[:-last], strict=False)
        kept = next((at for at, (old, new) in enumerate(pairs) if old != new), min(len(self._cached), len(ids) - last))
        if kept == 0:
            self._cache = DynamicCache()
        elif kept < len(self._cached):
            self._cache.crop(kept - len(self._cached))
        self._cached = []  # an interrupted pass leaves the layers at different lengths
        tensor = torch.tensor([ids], device=network.device)
        vectors = input_vectors(network, tensor, [self._photo_vectors(photo) for photo in photos])[:, kept:]
        hidden = network.model.text_model(inputs_embeds=vectors, cache=self._cache, use_cache=True).last_hidden_state
        self._cached = contents
        return np.asarray(network.lm_head(hidden[0, -last:]).float().cpu())


def _repetition(ids: list[int]) -> list[int]:
    """What followed the last time that the newest few tokens appeared together."""
    for length in (3, 2, 1):
        tail = ids[-length:]
        for end in range(len(ids) - 1, length - 1, -1):
            if ids[end - 1] == tail[-1] and ids[end - length : end] == tail:
                return ids[end : end + (_GUESSED_TOKENS if length > 1 else 2)]
    return []
