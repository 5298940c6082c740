"""Whatever scikit-learn fits again, the classifier and the steps before it stay in step."""

import pickle

import numpy as np
import pytest
from common import culprits, plane, questions
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dbal

X = plane()[0]
# The boundary is far from the mean, so the rows near it have another mean and spread than the pool.
Y = np.where(X[:, 0] + X[:, 1] > 1.8, "fault", "fine")


@pytest.fixture
def taught():
    """A pipeline, and the rows that its learner asked about."""
    scaler = StandardScaler().fit(X)
    learner = dbal.Learner(scaler.transform(X), classes=("fine", "fault"))
    asked = questions(learner, Y)
    return make_pipeline(scaler, learner.classifier()), asked


@pytest.mark.parametrize("twin", [lambda pipeline: pipeline, clone])
def test_a_pipeline_fitted_on_the_labelled_rows_is_right(taught, twin):
    pipeline, asked = taught
    fitted = twin(pipeline).fit(X[asked], Y[asked])
    assert fitted.score(X, Y) > 0.99
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), fitted.predict(X))


def test_cross_validation_is_right_on_folds_that_differ(taught):
    order = np.argsort(X[:, 0])
    assert cross_val_score(taught[0], X[order], Y[order], cv=KFold(3)).min() > 0.97


def test_a_search_may_change_the_steps_and_the_settings(taught):
    grid = {"standardscaler": [PCA(1), PCA(4)], "classifier__settings": [{"bias": False}, {}]}
    search = GridSearchCV(taught[0], grid, cv=2, error_score="raise")
    with pytest.warns(dbal.PoorFitWarning):
        search.fit(X[:400], Y[:400])
    assert search.best_params_["classifier__settings"] == {}
    assert search.score(X, Y) > 0.98


def test_it_votes_in_an_ensemble(taught):
    members = [("dbal", taught[0]), ("other", GaussianNB())]
    for voting in "hard", "soft":
        ensemble = VotingClassifier(members, voting=voting, weights=[2, 1]).fit(X, Y)
        assert ensemble.score(X, Y) > 0.99


def test_a_frozen_pipeline_stays_as_it_is(taught):
    pipeline, asked = taught
    before = pipeline.predict_proba(X)
    frozen = clone(FrozenEstimator(pipeline)).fit(X[asked], Y[asked])
    assert np.array_equal(frozen.predict_proba(X), before)


@pytest.mark.parametrize("names", [("works", "fails"), (1, 0)])
def test_a_disjunction_keeps_its_settings_and_its_second_class(names):
    rows, fails = culprits()
    learner = dbal.Learner(
        model="disjunction", source="trials", dim=21, max_items=4, classes=("works", "fails")
    )
    labels = np.array(names)[fails.astype(int)]
    assert learner.classifier().fit(rows, labels).score(rows, labels) == 1
    narrow = dbal.Learner(rows, model="disjunction", max_literals=1).classifier()
    with pytest.warns(dbal.PoorFitWarning):
        assert narrow.fit(rows, fails).poor_fit_


def test_a_stream_s_small_log_does_not_limit_the_fit():
    stream = dbal.Learner(source="stream", dim=4, max_labels=8, drop_oldest=True, allowance=5)
    assert stream.classifier().fit(X, Y).score(X, Y) > 0.99


@pytest.mark.parametrize(
    "labels, cause",
    [
        (None, "FrozenEstimator"),
        (np.zeros(len(X)), "two or more classes, and y has 1"),
        (np.arange(len(X)) % 65, "the limit is 64"),
        (Y[:-1], r"2000 rows need labels of shape \(2000,\)"),
    ],
)
def test_a_refused_fit_changes_nothing(taught, labels, cause):
    classifier = taught[0][-1]
    before = classifier.predict_proba(X)
    with pytest.raises(ValueError, match=cause):
        classifier.fit(X, labels)
    assert np.array_equal(classifier.predict_proba(X), before)
