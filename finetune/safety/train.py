"""Fits the safety classifier on model-written messages."""

import tomllib
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from platewise.assistant.safety.classifier import THRESHOLDS, decide, features
from platewise.assistant.safety.rules import match_rules
from platewise.finetune.chat.wording import phrases
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.nutrients import MEASURES

_DATA = Path(__file__).parents[1] / "data"
_L2 = 0.1
_FOLDS = 5
_USUAL = "usual"  # the dialogue generator's questions
_USUAL_WEIGHT = 3  # they are most of what people send


def train_classifier(out: Path) -> dict[str, float]:
    """Returns the share of each group that the rules or the classifier would stop, out of fold."""
    texts, groups = map(np.array, zip(*_messages(), strict=True))
    rows = features(texts.tolist())
    labels = np.array([list(THRESHOLDS).index(group) + 1 if group in THRESHOLDS else 0 for group in groups])
    importance = np.where(groups == _USUAL, _USUAL_WEIGHT, 1)
    stopped = np.array([match_rules(text) is not None for text in texts])
    for fold in range(_FOLDS):
        held = np.arange(len(texts)) % _FOLDS == fold
        weights = _fit(rows[~held], labels[~held], importance[~held])
        stopped[held] |= [concern is not None for concern in decide(rows[held], weights)]
    out.parent.mkdir(parents=True, exist_ok=True)
    np.save(out, _fit(rows, labels, importance).astype(np.float16))
    return {group: round(float(stopped[groups == group].mean()), 3) for group in dict.fromkeys(groups.tolist())}


def _messages() -> list[tuple[str, str]]:
    rng, messages = Random(0), []
    for name in ("safety_risky.toml", "safety_ordinary.toml"):
        for group, texts in tomllib.loads((_DATA / name).read_text(encoding="utf-8")).items():
            messages += [(text, group) for text in texts]
    for text in (text for texts in phrases("questions").values() for text in texts):
        first, second = rng.sample(everyday_foods(), 2)
        nutrient = rng.choice(list(MEASURES.values())).words[0]
        messages.append((text.format(nutrient=nutrient, food=first.label, food2=second.label), _USUAL))
    return messages


def _fit(rows: np.ndarray, labels: np.ndarray, importance: np.ndarray) -> np.ndarray:
    sparse, truth = csr_array(rows), np.eye(len(THRESHOLDS) + 1)[labels]
    shape = (rows.shape[1], truth.shape[1])

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(sparse @ flat.reshape(shape), axis=1)
        gradient = sparse.T @ ((np.exp(logs) - truth) * importance[:, None])
        return -importance @ (logs * truth).sum(1) + _L2 / 2 * flat @ flat, gradient.ravel() + _L2 * flat

    fitted = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.asarray(fitted.x.reshape(shape))
