import math
import random

import pytest

import elo


def test_three_quarters_of_the_points_are_191_elo():
    assert elo.estimate([1.0, 0.5] * 50).elo == pytest.approx(190.85, abs=0.01)
    assert elo.estimate([1.0]).elo == math.inf


def random_pair(rng, difference):
    return sum(rng.random() < elo.score_of(difference) for _ in range(2)) / 2


def test_the_interval_covers_the_truth_nineteen_times_in_twenty():
    rng = random.Random(1)
    estimates = [elo.estimate([random_pair(rng, 50) for _ in range(200)]) for _ in range(1000)]
    assert 930 <= sum(found.low <= 50 <= found.high for found in estimates) <= 970


@pytest.mark.parametrize(("difference", "passes"), [(0, False), (60, True)])
def test_the_sprt_errs_about_as_often_as_it_claims(difference, passes):
    rng = random.Random(2)
    errors = 0
    for _ in range(200):
        pairs, evidence = [], 0
        while abs(evidence) < elo.LLR_BOUND:
            pairs.append(random_pair(rng, difference))
            evidence = elo.log_likelihood_ratio(pairs, 0, 60)
        errors += (evidence > 0) != passes
    assert errors <= 20
