"""run, plot and the scikit-learn view."""

import pickle
import sys

import numpy as np
import pytest
from common import plane, questions
from matplotlib.figure import Figure
from sklearn.base import clone, is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer, log_loss
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dbal

X, Y = plane()


def test_run_is_the_loop_with_a_progress_bar(capsys):
    learner = dbal.Learner(X)
    assert learner.run(Y.__getitem__, max_questions=5, progress=False).labels == 5
    assert capsys.readouterr().err == ""
    status = learner.run(Y.__getitem__)
    assert f"converged, {status.labels} labels" in capsys.readouterr().err
    assert [entry.row for entry in learner.entries()] == questions(dbal.Learner(X), Y)


def test_run_skips_only_when_told_to():
    learner = dbal.Learner(X)
    with pytest.raises(ValueError, match="not None"):
        learner.run(lambda i: None, progress=False)
    learner.run(lambda i: dbal.SKIP if i % 2 else Y[i], progress=False)
    assert {(e.row % 2, e.state) for e in learner.entries()} == {(0, "labelled"), (1, "skipped")}

    trials = dbal.Learner(model="disjunction", source="trials", dim=9)
    with pytest.raises(ValueError, match="cannot be skipped"):
        trials.run(lambda trial: dbal.SKIP, progress=False)


@pytest.mark.parametrize(
    "library, extra, call",
    [
        ("tqdm.auto", "progress", lambda learner: learner.run(Y.__getitem__)),
        ("matplotlib", "plot", dbal.Learner.plot),
        ("sklearn.base", "sklearn", dbal.Learner.classifier),
    ],
)
def test_a_missing_library_names_its_extra(library, extra, call, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    for module in "dbal._plot", "dbal.sklearn":
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(ModuleNotFoundError, match=rf"install dbal\[{extra}\]"):
        call(dbal.Learner(X))


def test_plot_draws_the_diameter_after_each_label():
    learner, diameters = dbal.Learner(X), []
    while questions(learner, Y, 1):
        diameters.append([learner.status.labels, learner.diameter])
    curve, threshold = learner.plot(Figure().subplots()).lines
    assert curve.get_xydata().tolist()[1:] == diameters
    assert threshold.get_ydata()[0] == 0.01


@pytest.mark.parametrize("classes", [(0, 1), ("ham", "spam"), ("spam", "ham")])
def test_the_classifier_works_in_a_pipeline_and_with_metrics(classes):
    raw, names = 100 + 5 * X, np.array(classes)[Y]
    scaler = StandardScaler().fit(raw)
    learner = dbal.Learner(scaler.transform(raw), classes=classes)
    questions(learner, names)
    pipeline = make_pipeline(scaler, learner.classifier())

    assert is_classifier(pipeline) and list(pipeline.classes_) == sorted(classes)
    assert pipeline.score(raw, names) > 0.98
    assert get_scorer("roc_auc")(pipeline, raw, names) > 0.99
    assert log_loss(names, pipeline.predict_proba(raw)) < 0.1
    assert cross_val_score(pipeline, raw, names).min() > 0.95
    assert clone(pipeline).fit(raw, names).score(raw, names) > 0.98
    for twin in (
        clone(FrozenEstimator(pipeline)).fit(raw, names),
        pickle.loads(pickle.dumps(pipeline)),
    ):
        assert np.array_equal(twin.predict(raw), pipeline.predict(raw))
