"""More than two classes, with every feature."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from common import accuracy, culprits, questions
from sklearn.metrics import log_loss
from sklearn.utils import get_tags

import dbal
from dbal import committee
from dbal._native import lib
from dbal._settings import MODELS

# Neither sorted, nor sorted by a swap, so that a wrong order of columns shows.
NAMES = ("owl", "ant", "elk", "cat")
CODES = np.arange(400) % 4
CENTRES = np.array([[10, 0], [20, 0], [10, 10], [20, 10]])
X = CENTRES[CODES] + np.random.default_rng(0).normal(size=(400, 2))
Y = np.array(NAMES)[CODES]


def taught(rows=40, **settings):
    learner = dbal.Learner(X, classes=NAMES, **settings)
    learner.tell_many(range(rows), Y[:rows])
    return learner


@pytest.mark.parametrize("model", ["separator", "curve", "small_curve"])
def test_blobs_are_learned_from_no_labels_and_exported(model):
    learner = dbal.Learner(X, classes=NAMES, model=model)
    status = learner.run(lambda i: Y[i], max_questions=40, progress=False)
    assert accuracy(learner, X, Y) > 0.97
    assert status.labels_by_class == Counter(Y[entry.row] for entry in learner.entries())
    assert tuple(status.labels_by_class) == NAMES and status.unseen_classes == ()

    chances = learner.predict_proba(X)
    assert chances.shape == (400, 4) and chances.dtype == np.float64
    assert np.allclose(chances.sum(axis=1), 1) and np.mean(chances.argmax(axis=1) == CODES) > 0.97
    exported = pickle.loads(pickle.dumps(learner.export()))
    assert exported.classes == NAMES and (exported.predict_proba(X) == chances).all()
    assert dbal.Learner.load(learner.save(), X).settings == learner.settings


@pytest.mark.parametrize(
    "classes", [range(4), (3, 1, 0, 2), np.array([0.5, 1, 2, 3]), (True, "a", (1, 2), 7)], ids=str
)
def test_any_names_serve(classes):
    learner = dbal.Learner(X, classes=iter(classes))
    learner.tell_many(range(40), pd.Series([classes[code] for code in CODES[:40]]).to_numpy())
    assert learner.classes == tuple(classes)
    assert learner.predict(CENTRES).tolist() == list(classes)


def test_the_largest_score_is_the_prediction():
    learner, rows = taught(), np.random.default_rng(1).uniform(0, 20, size=(500, 2))
    assert learner.weights.shape == (4, 2) and learner.bias.shape == (4,)
    best = (rows @ learner.weights.T + learner.bias).argmax(axis=1)
    assert (np.array(NAMES)[best] == learner.predict(rows)).all()


def test_batches_examples_and_an_audit():
    learner = dbal.Learner(X, classes=NAMES)
    ids = learner.add(CENTRES, pd.Series(NAMES))
    assert [(entry.row, entry.label) for entry in learner.entries()] == list(zip(ids, NAMES))
    for _ in range(4):
        batch = learner.ask_batch(6)
        learner.tell_many(batch, Y[batch])
    audit = learner.audit(lambda i: Y[i], rows=30)
    assert audit.rows == 30 and audit.accuracy.value > 0.9


def test_a_stream_takes_on_classes_as_they_come():
    learner = dbal.Learner(source="stream", dim=2, classes=NAMES[:2], drop_oldest=True)
    for row, label in zip(X, Y):
        if (question := learner.offer(row)) is not None:
            if label not in learner.classes:
                learner.add_class(label)
            learner.tell(question, label)
    assert set(learner.classes) == set(NAMES) and accuracy(learner, X, Y) > 0.9


def test_a_suspect_has_the_committee_s_label_and_unpacks_as_a_pair():
    learner = taught(60)
    learner.tell(2, "ant")
    (suspect,) = learner.suspects(1)
    row, chance = suspect
    assert (row, suspect.label) == (2, "elk") and chance > 0.5
    assert pickle.loads(pickle.dumps(suspect)).label == "elk" and "'elk'" in repr(suspect)


def test_a_class_that_is_never_met_is_named_once_it_stops():
    learner = dbal.Learner(X[:40], classes=(*NAMES, "yeti"))
    assert learner.status.unseen_classes == learner.classes and "never" not in repr(learner)
    status = learner.run(lambda i: Y[i], progress=False)
    assert status.unseen_classes == ("yeti",) and status.labels_by_class["yeti"] == 0
    assert "never met 'yeti'" in repr(learner)


@pytest.mark.parametrize(
    "settings", [{}, {"max_labels": 50}, {"model": "curve"}, {"model": "small_curve"}], ids=str
)
def test_classes_are_added_with_no_label_lost(settings):
    learner, rows = dbal.Learner(X, classes=NAMES[:2], **settings), np.arange(40)
    learner.tell_many(rows[CODES[rows] < 2], Y[rows][CODES[rows] < 2])
    learner = pickle.loads(pickle.dumps(learner))
    before = learner.entries(), learner.settings
    for name in NAMES[2:]:
        learner.add_class(name)
    assert (learner.entries(), learner.settings) == before
    assert learner.classes == NAMES and learner.status.unseen_classes == NAMES[2:]
    learner.tell_many(rows, Y[rows])
    assert accuracy(learner.export(), X, Y) > 0.97


def test_a_firmware_s_small_curve_of_two_classes_goes_on_exactly(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(MODELS, "small_curve", lib.dbal_small_curve())
        firmware = dbal.Learner(X, model="small_curve", epsilon=0)
        questions(firmware, CODES % 3 == 0, 10)
        snapshot, asked = firmware.save(), questions(firmware, CODES % 3 == 0, 30)
    loaded = dbal.Learner.load(snapshot, X)
    assert questions(loaded, CODES % 3 == 0, 30) == asked and loaded.save() == firmware.save()


def test_a_fixed_log_stays_fixed_and_another_goes_on_growing():
    fixed = taught(8, max_labels=8)
    fixed.add_class("yeti")
    with pytest.raises(ValueError, match="row 8"):
        fixed.tell(8, "yeti")

    growing = dbal.Learner.load(fixed.save(), X, classes=fixed.classes)
    growing.tell_many(range(20), Y[:20])
    growing.add_class("nessie")
    growing.tell_many(range(50), Y[:50])
    assert growing.status.labels == 50


def test_an_interrupt_cannot_part_the_names_from_the_core(monkeypatch):
    learner = taught(8)
    learn = learner._learn

    def interrupted(*arguments):
        learn(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(learner, "_learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        learner.add_class("yeti")
    assert learner.classes[-1] == "yeti" and learner.predict_proba(X).shape == (400, 5)


def test_one_thread_may_predict_while_another_adds_classes():
    learner = taught(8)
    with ThreadPoolExecutor(1) as threads:
        adding = threads.submit(lambda: [learner.add_class(name) for name in range(8)])
        while not adding.done():
            assert np.allclose(learner.predict_proba(X).sum(axis=1), 1)
    assert len(adding.result()) + 4 == len(learner.classes)


def test_snapshots_and_pickles_go_on_exactly():
    learner = taught(8)
    learner.add_class("yeti")
    snapshot, twin = learner.save(), pickle.loads(pickle.dumps(learner))
    named = dbal.Learner.load(snapshot, X, classes=learner.classes)
    unnamed = dbal.Learner.load(snapshot, X)
    assert unnamed.classes == dbal.Model(bytes(learner.export())).classes == (0, 1, 2, 3, 4)
    asked = questions(learner, Y, 5)
    assert asked == questions(twin, Y, 5) == questions(named, Y, 5) == questions(unnamed, CODES, 5)


def test_votes_and_a_committee_of_one_s_own():
    learner = taught(committee=72)
    votes = learner.votes(X)
    assert votes.shape == (400, 72) and np.mean(votes == Y[:, np.newaxis]) > 0.8
    disagreement = np.mean([np.mean(one != other) for one, other in combinations(votes.T, 2)])
    assert committee.diameter(votes, classes=NAMES).value == pytest.approx(disagreement, rel=1e-4)
    assert learner.estimate_diameter(X).value == pytest.approx(disagreement, rel=1e-4)

    # Only the last row splits the members.
    own = [["elk"] * 4, ["owl"] * 4, ["elk", "elk", "cat", "cat"]]
    assert committee.select(own, own, classes=iter(NAMES)) == 2
    assert committee.select_batch(own, own, 2, classes=NAMES)[0] == 2


def test_the_classifier_sorts_its_classes_and_refits():
    classifier = taught().classifier()
    assert get_tags(classifier).classifier_tags.multi_class
    assert list(classifier.classes_) == sorted(NAMES)
    assert log_loss(Y, classifier.predict_proba(X)) < 0.5
    assert classifier.fit(X[:40], Y[:40]).model_.classes == NAMES
    assert classifier.score(X, Y) > 0.97
    three = np.flatnonzero(Y != "ant")[:30]
    assert list(classifier.fit(X[three], Y[three]).classes_) == ["cat", "elk", "owl"]


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda it: it.tell(9, "yak"), "'yak' is not a class.* 'owl', 'ant', 'elk' or 'cat'"),
        (lambda it: it.tell_many([9, 10], ["ant", 2]), "label 2 is not a class"),
        (lambda it: it.add(X[:1], ["yak"]), "'yak' is not a class"),
        (lambda it: it.add_class("elk"), "'elk' is repeated"),
        (lambda it: it.add_class(None), "cannot be named None"),
        (lambda it: it.load(it.save(), classes=NAMES[:3]), "snapshot has 4 classes.* names 3"),
        (lambda it: dbal.Model(bytes(it.export()), classes=range(5)), "model has 4 .* names 5"),
    ],
)
def test_bad_input_changes_nothing(call, cause):
    learner = taught(8)
    snapshot = learner.save()
    with pytest.raises(ValueError, match=cause):
        call(learner)
    assert (learner.save(), learner.classes) == (snapshot, NAMES)


def test_the_limits_on_classes():
    most = dbal.Learner(X, classes=range(64))
    most.tell(0, 63)
    with pytest.raises(ValueError, match="'more' is a class too many"):
        most.add_class("more")
    assert most.predict_proba(X).shape == (400, 64) and 63 in most.votes(X[:1])

    rows, _ = culprits()
    with pytest.raises(ValueError, match="2 for a model that takes no more"):
        dbal.Learner(rows, model="disjunction", classes=range(3))
    disjunction = dbal.Learner(rows, model="disjunction")
    with pytest.raises(ValueError, match="2 for a model that takes no more"):
        disjunction.add_class(2)
    assert disjunction.classes == (0, 1)
