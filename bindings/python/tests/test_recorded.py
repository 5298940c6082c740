"""The runs that every language must repeat: see tests/recorded/README.md."""

import numpy as np
import pytest
from common import REPOSITORY, questions

import dbal

SETTINGS = {"seed": 7, "max_labels": 64, "gram_labels": 0}
SAVED_AFTER = 10


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
@pytest.mark.parametrize("model", ["separator", "curve", "disjunction"])
def test_a_recorded_run_repeats(model, dtype):
    stem = REPOSITORY / "tests/recorded" / model
    table = np.loadtxt(stem.with_suffix(".csv"), delimiter=",", dtype=dtype)
    X, y = table[:, :-1], table[:, -1]
    expected = [int(line) for line in stem.with_suffix(".questions").read_text().split()]
    snapshot = stem.with_suffix(".snapshot").read_bytes()

    learner = dbal.Learner(X, model=model, **SETTINGS)
    asked = questions(learner, y, SAVED_AFTER)
    assert learner.save() == snapshot
    assert asked + questions(learner, y) == expected

    resumed = dbal.Learner.load(snapshot, X, max_labels=SETTINGS["max_labels"])
    assert resumed.save() == snapshot
    assert questions(resumed, y) == expected[SAVED_AFTER:]
