"""A model that its own labels contradict does not pass for a good one.

An unexpected warning fails a test, so all the other tests show that a good fit is quiet.
"""

import pickle

import numpy as np
import pytest
from common import culprits, plane, questions

import dbal

X, Y = plane()
SWITCHES = culprits()[0]
COINS = np.random.default_rng(1).integers(2, size=len(X))
PROBLEMS = {
    "coin flips": ("separator", X, COINS),
    "XOR": ("separator", X[:, :2], X[:, 0] * X[:, 1] > 0),
    "coin flips, as a disjunction": ("disjunction", SWITCHES, COINS),
    "a conjunction": ("disjunction", X > 0, (X[:, 0] > 0) & (X[:, 1] > 0)),
}


def confused(model="separator", **settings):
    """A learner that has been told coin flips, and has not yet had a reason to warn."""
    learner = dbal.Learner(X if model == "separator" else SWITCHES, model=model, **settings)
    learner.tell_many(range(200), COINS[:200])
    return learner


@pytest.mark.parametrize("model, pool, labels", PROBLEMS.values(), ids=PROBLEMS)
def test_the_loop_warns_once_as_it_ends(model, pool, labels):
    learner = dbal.Learner(pool, model=model, max_labels=230)
    learner.tell_many(range(200), labels[:200])
    with pytest.warns(dbal.PoorFitWarning, match=f"no {model} follows them") as caught:
        questions(learner, labels)
    learner.predict(pool)
    assert len(caught) == 1 and caught[0].filename == questions.__code__.co_filename
    assert learner.poor_fit and "poor fit" in repr(learner)


@pytest.mark.parametrize(
    "model, use",
    [
        ("separator", lambda learner: learner.predict(X)),
        ("separator", lambda learner: learner.predict_proba(X)),
        ("separator", lambda learner: learner.weights),
        ("separator", lambda learner: learner.bias),
        ("disjunction", lambda learner: learner.literals),
        ("separator", lambda learner: learner.export()),
        ("separator", lambda learner: learner.classifier()),
        ("separator", lambda learner: learner.ask_batch(4)),
        ("separator", lambda learner: dbal.Learner.load(learner.save()).predict(X)),
    ],
)
def test_a_run_that_is_cut_short_warns_when_its_model_is_used(model, use):
    with pytest.warns(dbal.PoorFitWarning) as caught:
        use(confused(model, max_labels=200))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("settings", [{}, {"max_labels": 205}])
def test_run_warns_once_and_its_progress_bar_says_so(settings, capsys):
    learner = confused(epsilon=0, **settings)
    with pytest.warns(dbal.PoorFitWarning) as caught:
        assert learner.run(COINS.__getitem__, max_questions=10).poor_fit
    assert [warning.filename for warning in caught] == [__file__]
    assert "poor fit" in capsys.readouterr().err


def test_designed_trials_warn_as_they_end():
    learner = dbal.Learner(model="disjunction", source="trials", dim=21, max_labels=200)
    learner.add(SWITCHES[:200], COINS[:200])
    with pytest.warns(dbal.PoorFitWarning):
        assert learner.ask_trial() is None


def test_an_exported_model_and_a_classifier_remember():
    with pytest.warns(dbal.PoorFitWarning):
        classifier = pickle.loads(pickle.dumps(confused().classifier()))
    assert classifier.poor_fit_ and classifier.model.poor_fit
    assert "poor fit" in repr(classifier)


def test_a_learner_that_was_put_right_is_quiet_until_it_is_confused_again():
    learner = confused()
    for _ in range(2):
        with pytest.warns(dbal.PoorFitWarning):
            learner.predict(X)
        learner.predict(X)
        learner.tell_many(range(200), Y[:200])
        assert not learner.classifier().poor_fit_
        learner.tell_many(range(200), COINS[:200])
