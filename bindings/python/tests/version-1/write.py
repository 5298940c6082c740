"""Wrote the pickles in this folder, and recorded.json. Only dbal 0.1.0 may run it again."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

import dbal

HERE = Path(__file__).parent
NAMES = ("ham", "eggs")  # not sorted, so that a swap shows
COLUMNS = ["width", "height", "depth"]


class Pickler(pickle.Pickler):
    """NumPy's own pickles name private modules, which differ between its versions."""

    def reducer_override(self, value):
        if type(value) is np.ndarray:
            return np.array, (value.tolist(), value.dtype.str)
        return NotImplemented


def taught(pool, labels, **settings):
    """A learner whose log has a skip and a row from outside the pool, beside its answers."""
    learner = dbal.Learner(pool, committee=16, **settings)
    learner.skip(0)
    learner.run(labels.__getitem__, max_questions=20, progress=False)
    learner.add(pool[1:2], labels[1:2])
    return learner


def main():
    assert dbal.__version__ == "0.1.0"
    rng = np.random.default_rng(0)
    X, bits = rng.normal(size=(100, 3)).round(2), rng.random((100, 10)) < 0.3
    y, fails = (X[:, 0] > X[:, 1]).astype(int), bits[:, 3] | bits[:, 7]
    # Far from the boundary, so that any committee drawn from these labels predicts them alike.
    clear = X[abs(X[:, 0] - X[:, 1]) > 1.5][:12]

    named = taught(pd.DataFrame(X, columns=COLUMNS), np.array(NAMES)[y], classes=NAMES)
    stream = dbal.Learner(source="stream", dim=3, committee=16, reservoir=64)
    for row, label in zip(X, y):
        if (question := stream.offer(row)) is not None:
            stream.tell(question, label)
    trials = dbal.Learner(model="disjunction", source="trials", dim=10, committee=16)
    trials.run(lambda trial: trial[3] or trial[7], progress=False)

    recorded = {}
    for name, subject, rows in [
        ("separator", taught(X, y), clear),
        ("disjunction", taught(bits, fails, model="disjunction"), bits[:12]),
        ("frame", named, clear),
        ("stream", stream, clear),
        ("trials", trials, bits[:12]),
        ("model", named.export(), clear),
        ("classifier", named.classifier(), clear),
    ]:
        with open(HERE / f"{name}.pickle", "wb") as file:
            Pickler(file, protocol=4).dump(subject)
        record = {"rows": rows.tolist(), "predictions": subject.predict(rows).tolist()}
        record["classes"] = subject.classes_.tolist() if name == "classifier" else subject.classes
        if isinstance(subject, dbal.Learner):
            record["entries"] = [[e.row, e.label, e.state] for e in subject.entries()]
            record["history"] = subject.history
        recorded[name] = record
    recorded["truth"] = {"separator": y.tolist(), "disjunction": fails.astype(int).tolist()}
    lines = (f"{json.dumps(name)}: {json.dumps(record)}" for name, record in recorded.items())
    (HERE / "recorded.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
