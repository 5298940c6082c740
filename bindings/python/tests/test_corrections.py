import numpy as np
import pytest
from common import plane, questions

import dbal
from dbal import Entry


def test_the_log_shows_each_correction():
    learner = dbal.Learner(plane()[0], classes=("no", "yes"))
    learner.tell_many([1, 2, 3], ["no", "no", "yes"])
    learner.tell(1, "yes")
    learner.skip(2)
    learner.forget(3)
    (pending,) = learner.ask_batch(1)
    assert set(learner.entries()) == {
        Entry(1, "yes", "labelled", False),
        Entry(2, None, "skipped", False),
        Entry(pending, None, "pending", False),
    }
    assert [labels for labels, _ in learner.history] == [1]


def test_the_history_is_the_same_whenever_it_is_read():
    X, y = plane()
    watched, left, seen = dbal.Learner(X), dbal.Learner(X), {}
    for step in (
        lambda learner: questions(learner, y, 1),
        lambda learner: learner.tell_many([1, 2, 3], y[1:4]),
        lambda learner: learner.replace_pool(X[::-1]) or learner.ask(),
        lambda learner: learner.record(5, y[-6]) or learner.ask(),
        lambda learner: learner.tell(6, y[-7]),
    ):
        step(left)
        step(watched)
        seen[watched.status.labels] = watched.diameter
        assert watched.history[-len(seen) :] == list(seen.items())
    assert left.history == watched.history


def test_a_new_learner_has_empty_lists():
    learner = dbal.Learner(plane()[0])
    learner.tell_many([], [])
    assert not learner.add(np.empty((0, 4)), [])
    assert learner.entries() == learner.suspects() == []


def test_a_wrong_label_is_the_first_suspect():
    X, y = plane()
    learner = dbal.Learner(X)
    learner.tell_many(range(200), y[:200])
    wrong = int(X[:200, 1].argmax())
    learner.tell(wrong, 1 - y[wrong])
    first, second = learner.suspects(2)
    assert first.row == wrong and first.chance > second.chance
    assert len(learner.suspects(10**12)) == 200


def test_an_id_serves_as_an_index_until_it_is_forgotten():
    X, y = plane()
    learner = dbal.Learner(X[100:])
    ids = learner.add(X[:3], y[:3])
    assert ids == range(dbal.FIRST_ID, dbal.FIRST_ID + 3)
    learner.tell_many(ids, [1, 1, 1])
    learner.forget(ids[0])
    assert {entry[:2] for entry in learner.entries()} == {(ids[1], 1), (ids[2], 1)}
    with pytest.raises(IndexError, match="no entry of the log has this id"):
        learner.tell(ids[0], 0)


def test_a_pool_grows_or_is_replaced_with_every_label_kept():
    X, y = plane()
    learner = dbal.Learner(X[:500])
    asked = questions(learner, y, 10)
    learner.set_pool(X)
    assert [entry.row for entry in learner.entries()] == asked
    other, _ = plane(rows=300, seed=1)
    with pytest.raises(ValueError, match="a logged row is missing"):
        learner.set_pool(other)
    assert "pool of 2000" in repr(learner)
    learner.replace_pool(other)
    assert [entry.label for entry in learner.entries()] == list(y[asked])
    assert min(entry.row for entry in learner.entries()) >= dbal.FIRST_ID


def test_an_audit_holds_its_labels_out():
    X, y = plane()
    learner = dbal.Learner(X)
    questions(learner, y, 8)
    assert learner.audit().rows == 0
    audit = learner.audit(y.__getitem__, rows=150)
    rows = [entry.row for entry in learner.entries() if entry.audit]
    assert audit.rows == len(rows) == 150
    assert audit.accuracy.value == pytest.approx(np.mean(learner.predict(X[rows]) == y[rows]))
    assert audit.accuracy.low < audit.accuracy.value <= audit.accuracy.high

    assert learner.audit(lambda _: dbal.SKIP, rows=5).rows == 150
    learner.tell_many(more := learner.ask_audit(10), y[more])
    assert (learner.audit().rows, learner.status.labels) == (160, 8)
    learner.end_audit()
    assert (learner.audit().rows, learner.status.labels) == (0, 168)
