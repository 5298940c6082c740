import numpy as np
import pytest
from common import accuracy, culprits, plane, questions

import dbal


def test_a_separator_converges_and_predicts():
    X, y = plane()
    learner = dbal.Learner(X)
    assert (learner.state, learner.predict(X).shape) == ("learning", y.shape)
    assert learner.ask() == learner.ask()
    asked = questions(learner, y)
    status = learner.status
    assert (status.state, status.labels) == ("converged", len(asked))
    assert (status.positives, status.conflict) == (y[asked].sum(), None)
    assert learner.diameter < 0.02 and not learner.poor_fit

    X_new, y_new = plane(seed=1)
    predicted, chances = learner.predict(X_new), learner.predict_proba(X_new)
    assert np.mean(predicted == y_new) > 0.98
    assert np.array_equal(predicted, X_new @ learner.weights + learner.bias > 0)
    assert np.array_equal(predicted, chances.argmax(axis=1))
    assert np.allclose(chances.sum(axis=1), 1)
    assert learner.predict_proba(X_new[:0]).shape == (0, 2)
    assert f"4 features, pool of 2000; converged, {len(asked)} labels" in repr(learner)


def test_a_disjunction_names_its_literals_and_their_twins():
    X, y = culprits()
    X[:, 5] = X[:, 3]
    learner = dbal.Learner(X, model="disjunction")
    questions(learner, y)
    assert learner.literals in ([3, 17], [5, 17])
    assert (learner.twins(3), learner.twins(17)) == ([5], [])
    with pytest.raises(IndexError, match="feature index"):
        learner.twins(21)


def test_each_class_refuses_the_other_s_reads():
    X, _ = culprits()
    with pytest.raises(TypeError, match="another hypothesis class"):
        _ = dbal.Learner(X).literals
    with pytest.raises(TypeError, match="another hypothesis class"):
        _ = dbal.Learner(X, model="disjunction").weights


def test_a_lower_epsilon_goes_on():
    X, y = plane()
    learner = dbal.Learner(X, epsilon=0.1)
    questions(learner, y)
    learner.epsilon = 0.01
    assert questions(learner, y)
    with pytest.raises(ValueError, match="epsilon must be"):
        learner.epsilon = 1
    assert learner.epsilon == 0.01


def test_the_other_states_have_names():
    X = np.array([[1.0], [2.0], [3.0]])
    learner = dbal.Learner(X, epsilon=0)
    questions(learner, [0, 1, 1])
    assert learner.state == "pool_used_up"

    learner = dbal.Learner(X, noise="none")
    for i, label in enumerate([0, 1, 0]):
        learner.tell(i, label)
    assert (learner.state, learner.status.conflict) == ("contradiction", 2)
    with pytest.warns(dbal.PoorFitWarning, match="contradiction"):
        assert learner.ask() is None

    learner = dbal.Learner(plane()[0])
    questions(learner, np.zeros(2000))
    assert learner.state == "one_class"


def test_batches_are_answered_together():
    X, y = plane()
    learner = dbal.Learner(X)
    while batch := learner.ask_batch(8):
        assert len(set(batch)) == 8 and batch == learner.ask_batch(8)
        learner.tell_many(batch, y[batch])
    assert learner.state == "converged" and accuracy(learner, X, y) > 0.98
    assert sorted(dbal.Learner(X[:5]).ask_batch(10**30)) == [0, 1, 2, 3, 4]


def test_old_labels_load_with_one_update():
    X, y = plane()
    together, recorded = dbal.Learner(X), dbal.Learner(X)
    together.tell_many(range(30), y[:30])
    for i in range(30):
        recorded.record(i, y[i])
    assert recorded.history == []
    assert together.ask() == recorded.ask()
    assert together.save() == recorded.save()


def test_slicing_the_work_changes_nothing():
    X, y = plane()
    whole, sliced = dbal.Learner(X), dbal.Learner(X)
    assert whole.add(X[:9], y[:9]) == sliced.record_examples(X[:9], y[:9])
    slices = 0
    while sliced.work(3):
        slices += 1
    assert slices > 1
    assert sliced.history == whole.history
    assert questions(sliced, y) == questions(whole, y)


def test_a_stream_keeps_to_its_budget_and_takes_late_answers():
    X, y = plane(rows=6000)
    learner = dbal.Learner(source="stream", dim=4, rows_per_question=50)
    waiting = []
    for row, label in zip(X, y):
        if (question := learner.offer(row)) is not None:
            assert question >= dbal.FIRST_ID
            waiting.append((question, label))
        if len(waiting) == 2:
            learner.tell(*waiting.pop(0))
    assert learner.status.entries <= 1 + 6000 / 50
    assert accuracy(learner, X, y) > 0.97 and "stream" in repr(learner)
    with pytest.raises(ValueError, match="one row at a time"):
        learner.offer(X[:2])


def test_designed_trials_find_the_culprits():
    learner = dbal.Learner(model="disjunction", source="trials", dim=60, max_items=12)
    while (trial := learner.ask_trial()) is not None:
        assert trial.dtype == bool and trial.sum() <= 12
        learner.add([trial], [trial[7] or trial[41]])
    assert (learner.state, learner.literals) == ("converged", [7, 41])


def test_each_source_refuses_the_other_s_calls():
    X, _ = plane()
    pool, stream = dbal.Learner(X), dbal.Learner(source="stream", dim=4)
    for call in (
        pool.ask_trial,
        lambda: pool.offer(X[0]),
        stream.ask,
        stream.audit,
        lambda: stream.ask_batch(2),
        lambda: dbal.Learner(X, source="stream"),
    ):
        with pytest.raises(TypeError, match="another source"):
            call()


def test_a_curve_learns_what_no_separator_can():
    X, _ = plane(dim=3)
    y = X[:, 0] * X[:, 1] > 0
    with pytest.warns(dbal.PoorFitWarning, match='Try model="curve"'):
        questions(dbal.Learner(X), y)

    learner = dbal.Learner(X, model="curve")
    questions(learner, y)
    assert learner.state == "converged" and not learner.poor_fit
    assert accuracy(learner, X, y) > 0.97
    for copy in learner.export(), dbal.Learner.load(learner.save(), X), learner.classifier():
        assert np.array_equal(copy.predict_proba(X), learner.predict_proba(X))
    with pytest.raises(TypeError, match="another hypothesis class"):
        _ = learner.weights
