import numpy as np
import pytest
from common import plane, questions

import dbal
from dbal import committee


def disagreement(votes):
    members, ayes = votes.shape[1], votes.sum(axis=1, dtype=int)
    return np.mean(2 * ayes * (members - ayes)) / (members * (members - 1))


@pytest.mark.parametrize("members", [2, 9, 64, 65, 200])
def test_the_diameter_is_the_mean_disagreement_of_pairs(members):
    votes = np.random.default_rng(0).random((members, 500)).T < 0.2
    value, low, high = committee.diameter(votes)
    assert value == pytest.approx(disagreement(votes)) and low <= value <= high
    assert committee.diameter(np.where(votes, 1, -1), classes=(-1, 1)) == (value, low, high)


def test_select_takes_even_splits_that_differ():
    sample = np.random.default_rng(0).random((200, 8)) < 0.5
    halves, odds = [1, 1, 1, 1, 0, 0, 0, 0], [0, 1] * 4
    assert committee.select([[0] * 8, [1] + [0] * 7, halves], sample) == 2
    candidates = [[0] * 8, halves, halves, odds, odds]
    assert sorted(committee.select_batch(candidates, sample, 2)) == [1, 3]
    assert sorted(committee.select_batch(candidates, sample, 99)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    "candidates, cause",
    [
        (np.zeros(8), "rows by members"),
        (np.zeros((8, 5)), "5 members and the sample has 8"),
        (np.full((5, 8), 0.7), "not a class"),
        (np.zeros((0, 8)), "no rows"),
    ],
)
def test_bad_predictions_are_refused(candidates, cause):
    with pytest.raises(ValueError, match=cause):
        committee.select(candidates, np.zeros((5, 8)))


def test_one_member_is_no_committee():
    with pytest.raises(ValueError, match="2 to 1024 members"):
        committee.diameter(np.zeros((5, 1)))


def test_the_estimators_agree_with_the_votes():
    X, y = plane()
    learner = dbal.Learner(X, committee=72)
    questions(learner, y, 8)
    votes, i = learner.votes(X), learner.ask()
    assert votes.shape == (2000, 72)
    assert learner.estimate_diameter(X).value == pytest.approx(disagreement(votes))
    split = learner.estimate_split(X[i], X)
    assert split.support == pytest.approx(votes[i].mean())
    assert split.rho == pytest.approx(1 - max(split.plus, split.minus) / disagreement(votes))
    with pytest.raises(ValueError, match="one row, not 2"):
        learner.estimate_split(X[:2], X)
    with pytest.raises(ValueError, match="row 0, column 3"):
        learner.estimate_split([0, 0, 0, np.nan], X)
