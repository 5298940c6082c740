"""Pickles that dbal 0.1.0 wrote, with snapshots of format version 1, still open and work."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from common import questions
from sklearn.base import clone

FOLDER = Path(__file__).with_name("version-1")
RECORDED = json.loads((FOLDER / "recorded.json").read_text())
LEARNERS = ["separator", "disjunction", "frame", "stream", "trials"]


def opened(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


def log_of(learner):
    return [[entry.row, entry.label, entry.state] for entry in learner.entries()]


def predicts_as_recorded(subject, name):
    return subject.predict(RECORDED[name]["rows"]).tolist() == RECORDED[name]["predictions"]


@pytest.mark.parametrize("name", [*LEARNERS, "model", "classifier"])
def test_the_classes_and_the_predictions_are_kept(name):
    subject, record = opened(name), RECORDED[name]
    classes = list(subject.classes_ if name == "classifier" else subject.classes)
    assert classes == record["classes"]
    assert predicts_as_recorded(subject, name)
    likeliest = subject.predict_proba(record["rows"]).argmax(axis=1)
    assert [classes[place] for place in likeliest] == record["predictions"]


@pytest.mark.parametrize("name", LEARNERS)
def test_the_labels_and_the_history_are_kept(name):
    learner = opened(name)
    assert log_of(learner) == RECORDED[name]["entries"]
    assert [list(pair) for pair in learner.history] == RECORDED[name]["history"]


@pytest.mark.parametrize("name", ["frame", "model", "classifier"])
def test_the_columns_are_kept(name):
    frame = pd.DataFrame(RECORDED[name]["rows"], columns=["width", "height", "depth"])
    assert opened(name).predict(frame).tolist() == RECORDED[name]["predictions"]
    with pytest.raises(ValueError, match="column 'depth' where the first frame had 'width'"):
        opened(name).predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize(
    "name, rule",
    [("separator", "separator"), ("disjunction", "disjunction"), ("frame", "separator")],
)
def test_a_pool_goes_on_learning(name, rule):
    learner = opened(name)
    before, learner.epsilon = learner.status.labels, 0
    asked = questions(learner, np.array(learner.classes)[RECORDED["truth"][rule]], 5)
    assert asked and learner.status.labels == before + len(asked)
    assert all(entry in log_of(learner) for entry in RECORDED[name]["entries"])
    assert predicts_as_recorded(pickle.loads(pickle.dumps(learner)), name)


def test_a_stream_goes_on_learning():
    learner = opened("stream")
    before, learner.epsilon = learner.status.labels, 0
    for row in np.random.default_rng(1).normal(size=(300, 3)):
        if (question := learner.offer(row)) is not None:
            learner.tell(question, row[0] > row[1])
    assert learner.status.labels > before and predicts_as_recorded(learner, "stream")


def test_trials_go_on_learning():
    learner = opened("trials")
    before, learner.epsilon = learner.status.labels, 0
    learner.run(lambda trial: trial[3] or trial[7], max_questions=5, progress=False)
    assert learner.status.labels > before and learner.literals == [3, 7]


def test_a_classifier_can_be_fitted():
    record = RECORDED["classifier"]
    mirrored = -np.array(record["rows"])
    classifier = clone(opened("classifier")).fit(mirrored, record["predictions"])
    assert classifier.predict(mirrored).tolist() == record["predictions"]
