"""Elo and the sequential probability ratio test (SPRT), from pairs of games.

The two games of an opening are not independent, so the pair is the unit of every statistic.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Z_95 = 1.959964
ERROR_RATE = 0.05
"""The SPRT's chance of each kind of wrong verdict."""
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


@dataclass(frozen=True)
class Estimate:
    """An Elo difference and its 95% interval; infinite where the score reaches 0 or 1."""

    elo: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.elo:+.0f} Elo (95%: {self.low:+.0f} to {self.high:+.0f})"


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def mean_and_variance(pair_scores: Sequence[float]) -> tuple[float, float]:
    """The variance counts one won and one lost pair too, lest a few like results seem certain."""
    mean = sum(pair_scores) / len(pair_scores)
    padded = [*pair_scores, 0.0, 1.0]
    return mean, sum((score - mean) ** 2 for score in padded) / len(padded)


def estimate(pair_scores: Sequence[float]) -> Estimate:
    """Each score is a pair's share of its two points, from 0 to 1."""
    mean, variance = mean_and_variance(pair_scores)
    margin = Z_95 * math.sqrt(variance / len(pair_scores))
    return Estimate(elo_of(mean), elo_of(mean - margin), elo_of(mean + margin))


def log_likelihood_ratio(pair_scores: Sequence[float], elo0: float, elo1: float) -> float:
    """The evidence for a difference of `elo1` over `elo0`, by the normal approximation."""
    mean, variance = mean_and_variance(pair_scores)
    score0, score1 = score_of(elo0), score_of(elo1)
    return len(pair_scores) * (score1 - score0) * (2 * mean - score0 - score1) / (2 * variance)
