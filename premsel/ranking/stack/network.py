"""A small neural network that scores each candidate from its signals."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from premsel.ranking.features import Floats

SHIPPED = Path(__file__).with_name("weights.npz")

_HIDDEN = (96, 32)
_BATCH = 16


class Example(NamedTuple):
    """One goal's candidates, or a sample of them."""

    signals: Floats
    used: Floats
    """1 / (the number of premises of the known proof) for those premises, else 0."""
    log_weights: Floats
    """The log of the number of candidates that each row stands for."""


class Network:
    def __init__(self, layers: Sequence[Floats]) -> None:
        """Each layer is a matrix whose last row is the bias."""
        self.layers = list(layers)

    @staticmethod
    def load(path: Path) -> "Network":
        with np.load(path) as stored:
            return Network([stored[name].astype(np.float32) for name in stored.files])

    @staticmethod
    def untrained(signal_count: int) -> "Network":
        chance, sizes = np.random.default_rng(0), pairwise((signal_count, *_HIDDEN, 1))
        return Network(
            [chance.normal(0, fed**-0.5, (fed + 1, width)).astype(np.float32) for fed, width in sizes]
        )

    def save(self, path: Path) -> None:
        np.savez(path, *self.layers)

    def scores(self, signals: Floats) -> Floats:
        return self._activations(signals)[-1][:, 0]

    def trained(self, examples: Sequence[Example], epochs: int, rate: float) -> "Network":
        """Adam on the cross-entropy of each goal's softmax, whose optimum is the best ranking for recall."""
        result, chance = Network([layer.copy() for layer in self.layers]), np.random.default_rng(0)
        means, squares = ([np.zeros_like(layer) for layer in self.layers] for _ in range(2))
        order = np.concatenate([chance.permutation(len(examples)) for _ in range(epochs)])
        for step, start in enumerate(range(0, len(order), _BATCH), 1):
            gradients = result.gradients([examples[number] for number in order[start : start + _BATCH]])
            speed = rate * min(step / 20, 1 - start / len(order))
            for layer, gradient, mean, square in zip(result.layers, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                layer -= speed * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + 0.03 * layer)
        return result

    def gradients(self, batch: Sequence[Example]) -> list[Floats]:
        activations = self._activations(np.concatenate([example.signals for example in batch]))
        ends = np.cumsum([len(example.used) for example in batch])
        errors = []
        for example, scores in zip(batch, np.split(activations.pop()[:, 0], ends[:-1]), strict=True):
            odds = np.exp(scores + example.log_weights - scores.max())
            errors.append(example.used.sum() * odds / odds.sum() - example.used)
        error: Floats = np.concatenate(errors, dtype=np.float32)[:, None]
        gradients: list[Floats] = []
        for layer, inputs in zip(reversed(self.layers), reversed(activations), strict=True):
            gradients.insert(0, np.vstack((inputs.T @ error, error.sum(axis=0))))
            error = (error @ layer[:-1].T) * (inputs > 0)
        return gradients

    def _activations(self, signals: Floats) -> list[Floats]:
        activations = [signals]
        for layer in self.layers:
            sums = activations[-1] @ layer[:-1] + layer[-1]
            activations.append(sums if layer is self.layers[-1] else np.maximum(sums, 0, out=sums))
        return activations
