"""Labels, indices and settings."""

import itertools

import numpy as np
import pandas as pd
import pytest
from common import plane, questions

import dbal

X, Y = plane(rows=300)


@pytest.mark.parametrize("label", [1, True, 1.0, np.uint8(1), np.True_, np.float32(1), np.array(1)])
def test_a_label_may_be_any_kind_of_one(label):
    learner = dbal.Learner(X)
    learner.tell(np.int32(4), label)
    learner.tell_many(np.array([5], ">u2"), np.array([label]))
    learner.tell_many(pd.Series([6]), pd.Series([label]))
    assert [entry[:2] for entry in learner.entries()] == [(4, 1), (5, 1), (6, 1)]


@pytest.mark.parametrize(
    "classes", [("spam", "ham"), (-1, 1), (1, 0), (False, True), ("none", 1), np.array(["a", "bc"])]
)
def test_classes_name_the_labels_both_ways(classes):
    names = [classes[label] for label in Y]
    learner, plain = dbal.Learner(X, classes=classes), dbal.Learner(X)
    learner.tell_many(range(5), names[:5])
    plain.tell_many(range(5), Y[:5])
    assert questions(learner, names) == questions(plain, Y)
    assert learner.predict(X).tolist() == [classes[label] for label in plain.predict(X)]
    assert learner.classes == tuple(classes)


@pytest.mark.parametrize(
    "classes, error, cause",
    [
        (["a", "b", "a"], ValueError, "'a' is repeated"),
        (range(65), ValueError, "64 is a class too many"),
        (itertools.count(), ValueError, "the limit is 64"),
        (["a"], ValueError, "two or more"),
        ([1, True], ValueError, "True is repeated"),
        ([None, 1], ValueError, "cannot be named None"),
        ([np.nan, 1], ValueError, "cannot be named nan"),
        ([[0], [1]], TypeError, "unhashable list"),
        (3, TypeError, "such as range"),
        ("ab", TypeError, "in order"),
        ({"a", "b"}, TypeError, "in order"),
    ],
)
def test_bad_classes_are_refused(classes, error, cause):
    with pytest.raises(error, match=cause):
        dbal.Learner(X, classes=classes)


@pytest.mark.parametrize(
    "index, label, error, cause",
    [
        (-1, 0, IndexError, "index -1 is out of range"),
        (300, 0, IndexError, "past the end"),
        (2**32 + 1, 0, IndexError, "past the end"),
        (2**64 + 1, 0, IndexError, "out of range"),
        (1.0, 0, TypeError, "must be an integer"),
        ("1", 0, TypeError, "must be an integer"),
        (None, 0, TypeError, "must be an integer"),
        (True, 0, TypeError, "must be an integer"),
        (np.True_, 0, TypeError, "must be an integer"),
        (1, 2, ValueError, "label 2 is not a class"),
        (1, -1, ValueError, "label -1 .* classes="),
        (1, 2**32 + 1, ValueError, "not a class"),
        (1, 0.5, ValueError, "not a class"),
        (1, "1", ValueError, "not a class"),
        (1, np.nan, ValueError, "not nan"),
        (1, None, ValueError, "not None"),
        (1, pd.NA, ValueError, "not <NA>"),
        (1, [1], TypeError, "type list"),
    ],
)
def test_a_bad_answer_changes_nothing(index, label, error, cause):
    learner = dbal.Learner(X)
    before = learner.save()
    for call in (learner.tell, learner.record, lambda i, y: learner.tell_many([0, i], [1, y])):
        with pytest.raises(error, match=cause):
            call(index, label)
    assert learner.save() == before


def test_arrays_of_answers_must_line_up():
    learner = dbal.Learner(X)
    with pytest.raises(ValueError, match=r"2 rows need labels of shape \(2,\), not \(3,\)"):
        learner.tell_many([0, 1], [0, 1, 1])
    with pytest.raises(ValueError, match="5 rows need labels"):
        learner.add(X[:5], 1)
    with pytest.raises(ValueError, match="1-D"):
        learner.tell_many(np.nonzero(Y), Y[Y == 1])
    with pytest.raises(TypeError, match="must be an integer"):
        learner.tell_many(Y == 1, Y)
    with pytest.raises(ValueError, match="not nan"):
        learner.tell_many([0, 1], np.array([1, np.nan]))
    with pytest.raises(ValueError, match="masked"):
        learner.tell_many([0, 1], np.ma.masked_equal([0, 1], 1))
    with pytest.raises(ValueError, match="size must be at least 1"):
        learner.ask_batch(-1)
    assert learner.entries() == []


def test_settings_reach_the_core_and_come_back():
    settings = {"epsilon": 0.03, "noise": "none", "bias": False, "seed": 2**64 - 1, "literals": 2}
    settings |= {"source": "stream", "dim": 4, "reservoir_format": "i16", "max_labels": 9}
    learner = dbal.Learner.load(dbal.Learner(**settings).save(), max_labels=9)
    assert settings.items() <= learner.settings.items()

    learner = dbal.Learner(X)
    assert learner.settings["max_labels"] is learner.settings["literals"] is None
    assert dbal.Learner(X, **learner.settings).save() == learner.save()


@pytest.mark.parametrize(
    "settings, error, cause",
    [
        ({"epsilom": 0.1}, TypeError, "no setting 'epsilom'"),
        ({"struct_size": 1}, TypeError, "no setting"),
        ({"model": "forest"}, ValueError, "'separator', 'curve', .*, not 'forest'"),
        ({"noise": 0.1}, ValueError, "'auto', 'none'"),
        ({"epsilon": np.nan}, ValueError, "epsilon must be"),
        ({"epsilon": "0.1"}, TypeError, "epsilon must be a number"),
        ({"committee": 12}, ValueError, "multiple of 8"),
        ({"committee": 2**32 + 8}, ValueError, "multiple of 8"),
        ({"committee": 8.0}, TypeError, "must be an integer"),
        ({"max_labels": -1}, ValueError, "max_labels must be from 1"),
        ({"literals": 0}, ValueError, "literals must be"),
        ({"seed": -1}, ValueError, "seed must be"),
        ({"bias": "no"}, TypeError, "True or False"),
        ({"dim": 3}, ValueError, "dim features"),
        ({"X": None}, TypeError, "needs a pool X, or dim="),
    ],
)
def test_bad_settings_are_refused(settings, error, cause):
    with pytest.raises(error, match=cause):
        dbal.Learner(**{"X": X} | settings)
