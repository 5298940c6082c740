import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from common import culprits, plane, questions

import dbal

X, Y = plane()


@pytest.fixture
def learner():
    learner = dbal.Learner(X)
    questions(learner, Y, 10)
    return learner


@pytest.mark.parametrize(
    "clone",
    [
        lambda learner: dbal.Learner.load(learner.save(), X),
        lambda learner: dbal.Learner.load(bytearray(learner.save()), X.copy()),
        lambda learner: pickle.loads(pickle.dumps(learner)),
        copy.copy,
        copy.deepcopy,
    ],
)
def test_a_clone_goes_on_alike_and_apart(learner, clone):
    twin = clone(learner)
    asked = questions(twin, Y)
    assert learner.status.labels == 10
    assert asked and asked == questions(learner, Y)


def test_a_pickle_holds_the_classes_the_columns_and_the_history():
    frame = pd.DataFrame(X, columns=list("abcd"))
    learner = dbal.Learner(frame, classes=("no", "yes"))
    questions(learner, np.array(["no", "yes"])[Y], 10)
    twin = pickle.loads(pickle.dumps(learner))
    assert (twin.classes, twin.history) == (learner.classes, learner.history)
    with pytest.raises(ValueError, match="column 'd'"):
        twin.predict(frame[list("dcba")])


def test_packed_bits_and_streams_pickle():
    packed = dbal.PackedBits(np.packbits(culprits()[0], axis=1, bitorder="little"), 21)
    for learner in dbal.Learner(packed, model="disjunction"), dbal.Learner(source="stream", dim=2):
        twin = pickle.loads(pickle.dumps(learner))
        assert (twin.save(), repr(twin)) == (learner.save(), repr(learner))


def test_labels_alone_are_smaller_and_all_there(learner):
    snapshot = learner.save(labels_only=True)
    assert len(snapshot) < len(learner.save())
    assert dbal.Learner.load(snapshot, X).entries() == learner.entries()


def test_with_no_pool_it_predicts_and_takes_one_later(learner):
    loaded = dbal.Learner.load(learner.save())
    assert np.array_equal(loaded.predict_proba(X), learner.predict_proba(X))
    with pytest.raises(ValueError, match="no pool"):
        loaded.ask()
    loaded.set_pool(X)
    assert loaded.ask() == learner.ask()


def test_load_may_change_settings(learner):
    loaded = dbal.Learner.load(learner.save(), X, committee=16, epsilon=0.05)
    assert (loaded.votes(X).shape[1], loaded.epsilon) == (16, 0.05)
    assert dbal.Learner.load(loaded.save()).epsilon == 0.05
    assert dbal.Learner.load(learner.save(), source="stream").status.labels == 10


def test_a_bad_load_says_why(learner):
    snapshot = learner.save()
    for arguments, settings, cause in [
        ((snapshot[:-1], X), {}, "undamaged"),
        ((b"", X), {}, "undamaged"),
        ((snapshot, X[::-1]), {}, "a logged row is missing"),
        ((snapshot, X), {"max_labels": 9}, "more entries than max_labels"),
        ((snapshot, X), {"bias": False}, "another model"),
        ((snapshot, X), {"seed": 1}, "seed cannot change"),
    ]:
        with pytest.raises(ValueError, match=cause):
            dbal.Learner.load(*arguments, **settings)
    with pytest.raises(TypeError, match="bytes-like"):
        dbal.Learner.load("learner.dbal", X)


@pytest.mark.parametrize("name, problem", [("separator", plane), ("disjunction", culprits)])
def test_an_exported_model_stands_alone(name, problem):
    X, y = problem()
    learner = dbal.Learner(X, model=name)
    questions(learner, y, 10)
    model, chances = learner.export(), learner.predict_proba(X)
    questions(learner, 1 - y, 5)
    assert not np.array_equal(learner.predict_proba(X), chances)
    for twin in model, dbal.Model(bytes(model)), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(twin.predict_proba(X), chances) and name in repr(twin)
    assert set(dbal.Model(bytes(model), classes=["a", "b"]).predict(X)) == {"a", "b"}
    for damaged in b"", bytes(model)[:-1], learner.save():
        with pytest.raises(ValueError, match="not a whole model"):
            dbal.Model(damaged)


def edited_after_labelling(value):
    pool = X.copy()
    learner = dbal.Learner(pool)
    learner.tell_many([3, 4], [1, 0])
    pool[3, 0] = value
    return learner, pool


def test_a_pickle_keeps_the_label_of_a_row_that_was_edited_in_place():
    learner, pool = edited_after_labelling(9.0)
    with pytest.warns(UserWarning, match="changed in place"):
        twin = pickle.loads(pickle.dumps(learner))
    edited, untouched = twin.entries()
    assert edited.row >= dbal.FIRST_ID and edited.label == 1
    assert untouched == learner.entries()[1] and twin.ask() is not None
    with pytest.raises(ValueError, match="a logged row is missing"):
        dbal.Learner.load(learner.save(), pool)


def test_a_pickle_opens_without_a_pool_that_was_made_unusable():
    learner, _ = edited_after_labelling(np.nan)
    with pytest.warns(UserWarning, match="left out.*row 3, column 0"):
        twin = pickle.loads(pickle.dumps(learner))
    twin.replace_pool(X)
    assert twin.entries() == learner.entries() and twin.ask() is not None
