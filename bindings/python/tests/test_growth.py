"""The log grows by itself, and that changes no question."""

import pickle
from unittest.mock import Mock

import numpy as np
import pytest
from common import culprits, plane, questions

import dbal

ROOMY = 5000


def small(*arguments, **settings):
    """A learner that grows, from a log of two entries."""
    snapshot = dbal.Learner(*arguments, max_labels=2, **settings).save()
    return dbal.Learner.load(snapshot, *arguments)


def test_it_passes_the_default_size_bit_for_bit():
    X, y = plane()
    grown, roomy = dbal.Learner(X, epsilon=0), dbal.Learner(X, epsilon=0, max_labels=ROOMY)
    for learner in (grown, roomy):
        learner.tell_many(range(1010), y[:1010])
    assert questions(grown, y, 30) == questions(roomy, y, 30)
    assert grown.status == roomy.status and grown.status.labels == 1040
    assert np.array_equal(grown.weights, roomy.weights)


@pytest.mark.parametrize("model, problem", [("separator", plane), ("disjunction", culprits)])
@pytest.mark.parametrize(
    "step",
    [
        lambda learner, X, y: questions(learner, y, 1),
        lambda learner, X, y: learner.tell_many(batch := learner.ask_batch(5), y[batch]),
        lambda learner, X, y: [learner.tell(i, y[i]) for i in learner.ask_batch(5)[:1]],
        lambda learner, X, y: learner.audit(y.__getitem__, 5),
        lambda learner, X, y: learner.skip(learner.ask()),
        lambda learner, X, y: learner.add(X[:5], y[:5]),
        lambda learner, X, y: learner.record_examples(X[:5], y[:5]),
        lambda learner, X, y: learner.record(i := learner.status.entries, y[i]),
    ],
)
def test_every_call_that_logs_makes_room(model, problem, step):
    X, y = problem()
    grown, roomy = small(X, model=model), dbal.Learner(X, model=model, max_labels=ROOMY)
    for _ in range(12):
        assert step(grown, X, y) == step(roomy, X, y)
    assert grown.entries() == roomy.entries() and grown.status.entries >= 12
    assert questions(grown, y) == questions(roomy, y)


def test_streams_and_trials_grow():
    def watch(learner):
        for row, label in zip(*plane()):
            if (question := learner.offer(row)) is not None:
                learner.tell(question, label)

    def design(learner):
        learner.run(lambda trial: trial[5] or trial[9], progress=False)

    for drive, settings in [
        (watch, {"source": "stream", "dim": 4}),
        (design, {"source": "trials", "model": "disjunction", "dim": 40}),
    ]:
        grown, roomy = small(**settings), dbal.Learner(max_labels=ROOMY, **settings)
        drive(grown)
        drive(roomy)
        assert grown.history == roomy.history and grown.status.labels > 8
        assert grown.entries() == roomy.entries()


def test_a_fixed_log_never_loses_an_answer_silently():
    X, y = plane()
    learner = dbal.Learner(X, max_labels=5)
    free = min(set(range(6)) - set(questions(learner, y)))
    assert learner.state == "log_full"
    before = learner.save()
    for call in (
        lambda: learner.tell(free, 1),
        lambda: learner.record(free, 1),
        lambda: learner.skip(free),
        lambda: learner.tell_many([free], [1]),
        lambda: learner.add(X[:1], [1]),
        lambda: learner.record_examples(X[:1], [1]),
    ):
        with pytest.raises(ValueError, match="the label log is full"):
            call()
    assert learner.save() == before

    assert pickle.loads(pickle.dumps(learner)).ask() is None
    assert len(questions(dbal.Learner.load(before, X, max_labels=9), y)) == 4
    grown = dbal.Learner.load(before, X)
    assert grown.state == "learning"
    questions(grown, y)
    assert grown.state == "converged"


def test_growth_ends_with_an_error_at_the_core_s_limit():
    learner = dbal.Learner(model="disjunction", source="trials", dim=1)
    with pytest.raises(ValueError, match="the label log is full"):
        learner.record_examples(np.zeros((10**6, 1)), np.zeros(10**6))
    assert learner.entries() == []


def test_a_pickle_still_grows_and_keeps_a_changed_epsilon():
    X, y = plane()
    learner = small(X)
    learner.epsilon = 0.02
    learner = pickle.loads(pickle.dumps(learner))
    assert len(questions(learner, y)) > 8
    assert (learner.state, learner.epsilon) == ("converged", 0.02)


def test_a_stream_that_drops_labels_does_not_grow():
    X, y = plane()
    learner = small(source="stream", dim=4, drop_oldest=True)
    learner.add(X[:10], y[:10])
    assert learner.status.entries == learner.settings["max_labels"] == 2


def test_growth_keeps_the_label_of_a_row_that_was_edited_in_place():
    X, y = plane()
    learner = small(X)
    learner.tell(3, y[3])
    X[3] += 1
    with pytest.warns(UserWarning, match="changed in place"):
        learner.tell(4, y[4])
    learner.tell_many(range(5, 20), y[5:20])
    first, *rest = learner.entries()
    assert first.row >= dbal.FIRST_ID and first.label == y[3]
    assert [entry.row for entry in rest] == list(range(4, 20))


def test_a_pool_that_was_spoiled_in_place_stops_growth_until_it_is_mended():
    X, y = plane()
    learner = small(X)
    learner.tell(3, y[3])
    before, value = learner.save(), X[7, 0]
    X[7, 0] = np.nan
    with pytest.raises(ValueError, match="row 7, column 0"):
        learner.tell(4, y[4])
    X[7, 0] = value
    assert learner.save() == before
    learner.tell(4, y[4])
    assert learner.status.labels == 2


@pytest.mark.parametrize("failure", [MemoryError, KeyboardInterrupt])
@pytest.mark.parametrize("module, call", [("np", "empty"), ("ffi", "gc")])
def test_growth_that_is_cut_short_loses_nothing(failure, module, call, monkeypatch):
    X, y = plane()
    learner, roomy = small(X), dbal.Learner(X, max_labels=ROOMY)
    learner.tell(3, y[3])
    # One comes before the core moves the learner, and the other after.
    failing = Mock(wraps=getattr(dbal._core, module), **{f"{call}.side_effect": failure})
    with monkeypatch.context() as patch, pytest.raises(failure):
        patch.setattr(dbal._core, module, failing)
        learner.tell(4, y[4])
    roomy.tell(3, y[3])
    assert questions(learner, y) == questions(roomy, y)
