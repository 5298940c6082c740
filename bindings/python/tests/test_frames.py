"""pandas, Polars and Arrow are read alike, and a pool made from one is the learner's own."""

import copy
import datetime
import pickle
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from common import plane, questions

import dbal

X, Y = plane(rows=300, dim=3)
NAMES = list("abc")


def arrow_backed_pandas(columns):
    return pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)


def nullable_pandas(columns):
    return pd.DataFrame(columns).convert_dtypes()


LIBRARIES = [pd.DataFrame, nullable_pandas, arrow_backed_pandas, pl.DataFrame, pa.table]


@pytest.fixture(params=[*LIBRARIES, pa.record_batch])
def frame_of(request):
    return request.param


def dropped_from_a_parent():
    parent = pd.DataFrame(X.copy(), columns=NAMES).assign(label=Y)

    def edit():
        parent.loc[:, "a"] *= -1

    return parent.drop(columns="label"), edit


def edited_itself():
    frame = pd.DataFrame(X.copy())

    def edit():
        frame.iloc[:, 0] *= -1

    return frame, edit


def over_an_array(wrap):
    array = np.array(X, order="F")
    return wrap(array), lambda: np.negative(array, out=array)


SHARED = {
    "parent": dropped_from_a_parent,
    "itself": edited_itself,
    "pandas": lambda: over_an_array(lambda array: pd.DataFrame(array, copy=False)),
    "polars": lambda: over_an_array(lambda array: pl.from_numpy(array, NAMES)),
    "arrow": lambda: over_an_array(lambda array: pa.table(dict(zip(NAMES, array.T)))),
}


def given_later(method):
    def take(pool):
        learner = dbal.Learner(X)
        method(learner, pool)
        return learner

    return take


def unpickled_from_buffers(pool):
    buffers = []
    data = pickle.dumps(dbal.Learner(pool), protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=buffers)


@pytest.mark.parametrize("shared", SHARED)
@pytest.mark.parametrize(
    "take",
    [
        dbal.Learner,
        given_later(dbal.Learner.set_pool),
        given_later(dbal.Learner.replace_pool),
        lambda pool: dbal.Learner.load(dbal.Learner(X).save(), pool),
        lambda pool: copy.copy(dbal.Learner(pool)),
        unpickled_from_buffers,
    ],
)
def test_no_edit_reaches_a_pool_that_was_a_frame(shared, take):
    frame, edit = SHARED[shared]()
    learner = take(frame)
    edit()
    assert questions(learner, Y) == questions(take(X), Y)
    assert np.mean(learner.predict(X) == Y) > 0.97


def test_predicting_does_not_copy_a_frame_of_floats():
    frame = pd.DataFrame(np.ones((20_000, 50)))
    learner = dbal.Learner(frame)
    tracemalloc.start()
    learner.predict(frame), learner.predict_proba(frame)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < frame.size


def test_mixed_columns_are_read_as_their_numbers(frame_of):
    columns = {"a": X[:, 0], "b": (100 * X[:, 1]).astype(int), "c": X[:, 2] > 0}
    frame, array = frame_of(columns), np.column_stack(list(columns.values()))
    learner, plain = dbal.Learner(frame), dbal.Learner(array)
    assert questions(learner, Y) == questions(plain, Y)
    assert np.array_equal(learner.predict_proba(frame), plain.predict_proba(array))
    assert np.array_equal(learner.predict_proba(frame[:5]), plain.predict_proba(array[:5]))
    assert len(learner.predict(frame[:0])) == 0


def test_a_few_mixed_rows_are_not_read_column_by_column(monkeypatch):
    frame = pd.DataFrame({"a": [0.5, 1.5], "b": [3, 4], "c": [True, False]})
    monkeypatch.delattr("dbal._frames._column_by_column")
    assert len(dbal.Learner(X).predict(frame)) == 2


@pytest.mark.parametrize("missing", [[], ["pyarrow"], ["pyarrow", "polars"]])
def test_any_arrow_stream_is_a_frame(missing, monkeypatch):
    class Stream:
        def __arrow_c_stream__(self, requested_schema=None):
            return pa.table({"a": [0.5], "b": [2**60]}).__arrow_c_stream__(requested_schema)

    monkeypatch.setattr("dbal._frames.find_spec", lambda name: name not in missing)
    cause = "needs pyarrow or polars" if "polars" in missing else "^column 'b': the integer"
    with pytest.raises((TypeError, ValueError), match=cause):
        dbal.Learner(Stream())


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"n": [5, 7]}, dtype="category"),
        pd.DataFrame({"n": [5, 7]}, dtype=object),
        pd.DataFrame({("n", "m"): [5, 7]}),
        pl.DataFrame({"n": [5, 7]}, schema={"n": pl.Int128}),
        pa.table({"n": pa.array([5, 7]).dictionary_encode()}),
    ],
)
def test_numbers_are_found_in_unusual_columns(frame):
    learner = dbal.Learner([[4.0], [5], [7], [8]])
    learner.tell_many(range(4), [0, 0, 1, 1])
    assert np.array_equal(learner.predict_proba(frame), learner.predict_proba([[5.0], [7]]))


@pytest.mark.parametrize(
    "values, error, cause",
    [
        ([0, 2**60 + 1], ValueError, rf"^column 'b': the integer {2**60 + 1} is beyond 2\*\*53"),
        ([-(2**53) - 1, 0], ValueError, "^column 'b': the integer -9007199254740993 is beyond"),
        ([Decimal("1.5"), Decimal(2)], TypeError, "^column 'b': .* not Decimal$"),
        ([datetime.date(2020, 1, 1)] * 2, TypeError, "^column 'b': .* not [Dd]ate$"),
        (np.zeros(2, "datetime64[us]"), TypeError, "^column 'b': .* not Datetime$"),
        (np.zeros(2, "timedelta64[us]"), TypeError, "^column 'b': .* not Duration$"),
        (["1", "2"], TypeError, "^column 'b': .* not String$"),
        ([[1], [2]], TypeError, "^column 'b': .* not [Ll]ist$"),
        ([1.5, None], ValueError, "^row 1, column 'b': .* null$"),
        ([1, None], ValueError, "^row 1, column 'b': .* null$"),
        ([True, None], ValueError, "^row 1, column 'b': .* null$"),
        ([None, None], ValueError, "^row 0, column 'b': .* null$"),
        ([1.5, np.nan], ValueError, "^row 1, column 'b': a value is NaN"),
        ([1.5, np.inf], ValueError, "^row 1, column 'b': .* infinite"),
    ],
)
@pytest.mark.parametrize("beside", [[0.5, 1.5], [True, False]])
def test_a_refusal_names_the_column(frame_of, values, error, cause, beside):
    frame, learner = frame_of({"a": beside, "b": values}), dbal.Learner(X[:, :2])
    before = learner.save()
    for call in (
        dbal.Learner,
        learner.predict,
        learner.export().predict_proba,
        learner.replace_pool,
        lambda frame: learner.add(frame, [0, 1]),
    ):
        with pytest.raises(error, match=cause):
            call(frame)
    assert learner.save() == before


@pytest.mark.parametrize(
    "value, error", [(2**60, ValueError), ("word", TypeError), (None, ValueError)]
)
def test_a_refused_row_names_the_column(value, error):
    row = pd.Series({"a": 0.5, "b": value}, dtype=object)
    with pytest.raises(error, match="column 'b': "):
        dbal.Learner(source="stream", dim=2).offer(row)


def test_a_row_with_no_names_gets_the_same_checks():
    for row in pl.Series([1, 2**60]), pa.chunked_array([[1, 2**60]]):
        with pytest.raises(ValueError, match="beyond 2"):
            dbal.Learner(source="stream", dim=2).offer(row)


def test_a_disjunction_names_the_column_that_is_not_binary(frame_of):
    with pytest.raises(ValueError, match="row 1, column 'b': a disjunction's features"):
        dbal.Learner(frame_of({"a": [0, 1], "b": [1, 2]}), model="disjunction")


@pytest.mark.parametrize("other", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_keep_their_order_from_one_library_to_another(frame_of, other):
    learner = dbal.Learner(frame_of(dict(zip("abc", X.T))))
    questions(learner, Y, 10)
    assert np.array_equal(learner.predict(other(dict(zip("abc", X.T)))), learner.predict(X))
    with pytest.raises(ValueError, match="column 'c' where the first frame had 'b'"):
        learner.predict(other(dict(zip("acb", X.T))))


def test_columns_that_share_a_name_are_refused():
    for frame in pd.DataFrame(X, columns=list("aba")), pa.table(list(X.T), names=list("aba")):
        with pytest.raises(ValueError, match="'a' 2 times"):
            dbal.Learner(frame)


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="LazyFrame is lazy: collect it"):
        dbal.Learner(pl.LazyFrame({"a": [1.0]}))


@pytest.mark.parametrize(
    "classes", [(0, 1), (False, True), ("no", "yes"), (2**60, 2**60 + 1)], ids=str
)
def test_labels_may_be_a_series(frame_of, classes):
    learner = dbal.Learner(X, classes=classes)
    labels = [classes[1], classes[0], classes[1]]
    frame = frame_of({"row": [7, 8, 9], "label": labels})
    learner.tell_many(frame["row"], frame["label"])
    assert [(entry.row, entry.label) for entry in learner.entries()] == list(zip([7, 8, 9], labels))


@pytest.mark.parametrize(
    "labels, cause",
    [
        ([1, None], "label 1 is null: skip a row"),
        ([True, None], "label 1 is null: skip a row"),
        ([1, 2], "the label 2 is not a class"),
        (["1", "0"], "the label '1' is not a class"),
    ],
)
# A record batch's column is an array, not a series.
@pytest.mark.parametrize("frame_of", LIBRARIES)
def test_a_bad_label_names_its_series(frame_of, labels, cause):
    # An Arrow column does not know its name.
    name = "" if frame_of is pa.table else "column 'y': "
    learner = dbal.Learner(X)
    with pytest.raises(ValueError, match=f"^{name}{cause}"):
        learner.tell_many([0, 1], frame_of({"y": labels})["y"])
    assert learner.entries() == []


def test_a_committee_s_votes_may_be_a_frame(frame_of):
    votes = X > 0
    frame = frame_of(dict(zip(NAMES, votes.T)))
    assert dbal.committee.diameter(frame) == dbal.committee.diameter(votes)
