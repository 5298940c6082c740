import gc
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from common import accuracy, culprits, plane, questions
from numpy.lib.stride_tricks import as_strided

import dbal

WHOLE = np.random.default_rng(0).integers(0, 100, size=(300, 3))
LABELS = WHOLE[:, 0] > WHOLE[:, 1]


def unaligned(X):
    array = np.empty(8 * X.size + 1, np.uint8)[1:].view(np.float64).reshape(X.shape)
    array[:] = X
    assert not array.flags.aligned
    return array


def read_only(X):
    return np.frombuffer(X.tobytes(), X.dtype).reshape(X.shape)


def same_run(X, read_as):
    """The core's rounding depends on the type that it reads, so that must match."""
    learner, plain = dbal.Learner(X), dbal.Learner(WHOLE.astype(read_as))
    same_questions = questions(learner, LABELS) == questions(plain, LABELS)
    chances = plain.predict_proba(WHOLE.astype(read_as))
    return same_questions and np.array_equal(learner.predict_proba(X), chances)


@pytest.mark.parametrize(
    "read_as, dtypes",
    [
        ("i2", ["i1", ">i2"]),
        ("f4", ["u2", "f2", ">f4"]),
        ("f8", ["i4", "u4", "i8", "u8", ">f8", np.longdouble, object]),
    ],
)
def test_other_types_are_converted(read_as, dtypes):
    for dtype in dtypes:
        assert same_run(WHOLE.astype(dtype), read_as), dtype


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.array,
        unaligned,
        read_only,
        lambda X: np.rec.fromarrays([X[:, 0], X], dtype=[("odd", "u1"), ("x", "f8", 3)])["x"],
        lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 0)),
        lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
        lambda X: X.repeat(2, 0).repeat(2, 1)[::2, ::2],
        lambda X: pd.DataFrame(X).astype({0: "f4", 1: "Int64"}),
    ],
)
def test_the_layout_changes_nothing(form):
    assert same_run(form(WHOLE.astype("f8")), "f8")


def test_strides_that_numpy_leaves_free_are_not_followed():
    """A stride may be zero, and along an axis of length 0 or 1 it may be anything."""
    X = WHOLE.astype("f8")
    learner = dbal.Learner(X)
    questions(learner, LABELS)
    expected = learner.predict_proba(X[:1]).tolist()
    for stride in 0, -8, 2**63 - 1, -(2**63):
        for count in 0, 1:
            rows = as_strided(X, (count, 3), (stride, 8))
            assert learner.predict_proba(rows).tolist() == expected[:count]
        column = as_strided(X, (len(X), 1), (24, stride))
        assert questions(dbal.Learner(column), LABELS, 9) == questions(
            dbal.Learner(X[:, :1].copy()), LABELS, 9
        )
    assert learner.predict_proba(np.broadcast_to(X[0], (50, 3))).tolist() == 50 * expected


def test_a_masked_answer_is_not_taken_for_the_value_under_it():
    learner, masked = dbal.Learner(WHOLE), np.ma.masked_equal([1, 0], 0)
    for call in (
        lambda: learner.tell(1, masked[1]),
        lambda: learner.tell_many([1, 2], masked),
        lambda: learner.tell_many([1, 2], list(masked)),
        lambda: learner.tell_many(masked, [1, 1]),
    ):
        with pytest.raises(ValueError, match="masked|skip a row"):
            call()
    assert learner.entries() == []


def test_packed_bits_match_bools():
    X, y = culprits()
    packed = dbal.PackedBits(np.packbits(X, axis=1, bitorder="little"), dim=21)
    learner = dbal.Learner(packed, model="disjunction")
    assert questions(learner, y) == questions(dbal.Learner(X, model="disjunction"), y)
    assert accuracy(learner, packed, y) == 1
    with pytest.raises(ValueError, match="25 packed bits take 4 uint8"):
        dbal.Learner(packed._replace(dim=25))


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.float32, np.float64])
def test_a_memory_map_is_not_copied(dtype, tmp_path):
    np.save(tmp_path / "pool.npy", np.asfortranarray(np.ones((200_000, 10), dtype)))
    X = np.load(tmp_path / "pool.npy", mmap_mode="r")
    tracemalloc.start()
    dbal.Learner(X, max_labels=16).ask()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < X.size / 4


def test_the_pool_lives_as_long_as_it_is_borrowed():
    X = plane()[0]
    learner, pool = dbal.Learner(X), weakref.ref(X)
    del X
    with pytest.raises(ValueError, match="dim features"):
        learner.set_pool(WHOLE)
    gc.collect()
    assert pool() is not None
    learner.replace_pool(plane(seed=1)[0])
    gc.collect()
    assert pool() is None


@pytest.mark.parametrize("dtype", [np.float64, np.int64])
def test_unix_times_seconds_apart_still_separate(dtype):
    X = (1_700_000_000 + 2 * np.arange(40, dtype=dtype)).reshape(-1, 1)
    y = np.arange(40) >= 23
    # Inferred noise may take the label next to the boundary for a mistake.
    learner = dbal.Learner(X, noise="none")
    questions(learner, y)
    assert accuracy(learner, X, y) == 1


def test_a_frame_may_mix_bools_and_floats_but_not_reorder_them():
    X, y = plane()
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "flag": X[:, 2] > 0})
    learner = dbal.Learner(frame)
    questions(learner, y)
    assert accuracy(learner, frame, y) == accuracy(learner, frame.to_numpy(float), y) > 0.98
    for call in (learner.predict, learner.export().predict_proba, learner.replace_pool):
        with pytest.raises(ValueError, match="column 'b' where the first frame had 'a'"):
            call(frame[["b", "a", "flag"]])


@pytest.mark.parametrize(
    "X, error, cause",
    [
        (scipy.sparse.csr_matrix(np.eye(3)), TypeError, "sparse.*csr_matrix"),
        (scipy.sparse.coo_array(np.eye(3)), TypeError, "sparse.*coo_array"),
        ([1.0, 2.0, 3.0], ValueError, r"2-D array, not of shape \(3,\)"),
        (np.zeros((3, 3, 3)), ValueError, "2-D"),
        ([[1, 2, 3], [4]], ValueError, "sequence"),
        ([[1, 2, 3], [4, 5, np.nan]], ValueError, "row 1, column 2: a value is NaN"),
        ([[1, -np.inf, 3]], ValueError, "row 0, column 1"),
        ([[1, None, 3]], TypeError, "NoneType"),
        (np.array([[1, "2", 3]], dtype=object), TypeError, "str"),
        (pd.DataFrame([[1, pd.NA, 3]]), ValueError, "row 0, column 1: .* null"),
        ([["1", "2", "3"]], TypeError, "real numbers"),
        ([[1j, 2, 3]], TypeError, "complex"),
        (np.zeros((1, 3), "datetime64[s]"), TypeError, "datetime"),
        ([[2**53 + 1, 0, 0]], ValueError, r"beyond 2\*\*53"),
        ([[-(2**63), 0, 0]], ValueError, r"beyond 2\*\*53"),
        ([[2**53 + 1, 0.5, 0]], ValueError, r"beyond 2\*\*53"),
        (pd.DataFrame({"a": [-(2**60) - 1], "b": 0.5, "c": 0}), ValueError, r"beyond 2\*\*53"),
        ([[10**400, 0, 0]], ValueError, r"beyond 2\*\*53"),
        (np.ma.masked_equal([[1, 2, 3]], 2), ValueError, "masked"),
        ([np.ma.masked_equal([1, 2, 3], 2)], ValueError, "masked"),
    ],
)
def test_bad_rows_are_refused_with_the_cause(X, error, cause):
    learner = dbal.Learner(WHOLE)
    before = learner.save()
    for call in (
        dbal.Learner,
        learner.predict,
        learner.replace_pool,
        learner.votes,
        learner.estimate_diameter,
        lambda X: learner.estimate_split(WHOLE[0], X),
    ):
        with pytest.raises(error, match=cause):
            call(X)
    assert learner.save() == before


def test_rows_must_suit_the_learner():
    with pytest.raises(ValueError, match="no rows"):
        dbal.Learner(np.empty((0, 3)))
    with pytest.raises(ValueError, match="row 1, column 0: a disjunction's features"):
        dbal.Learner([[0, 1], [2, 0]], model="disjunction")
    with pytest.raises(ValueError, match=r"shape \(1, 2\): the rows do not have dim"):
        dbal.Learner(WHOLE).add([[1, 2]], [0])


def test_a_large_float_beside_an_exact_integer_is_accepted():
    rows = [[1e20, 2**53], [0.5, 1]]
    for X in rows, pd.DataFrame(rows):
        assert dbal.Learner(X).ask() in (0, 1)


@pytest.mark.parametrize(
    "take",
    [
        lambda learner, frame: learner.add(frame, LABELS),
        lambda learner, frame: learner.record_examples(frame, LABELS),
        lambda learner, frame: learner.offer(frame.iloc[:1]),
        lambda learner, frame: learner.offer(frame.iloc[0]),
    ],
)
def test_with_no_pool_the_first_accepted_frame_fixes_the_columns(take):
    frame = pd.DataFrame(WHOLE, columns=list("abc"))
    swapped = frame[list("bac")]
    learner = dbal.Learner(source="stream", dim=3)
    with pytest.raises(ValueError, match="NaN"):
        take(learner, swapped * np.nan)
    take(learner, frame)
    assert np.array_equal(learner.predict(frame), learner.predict(WHOLE))
    for call in (
        lambda: take(learner, swapped),
        lambda: learner.predict(swapped),
        lambda: learner.export().predict(swapped),
        lambda: learner.estimate_split(swapped.iloc[0], frame),
    ):
        with pytest.raises(ValueError, match="column 'b' where the first frame had 'a'"):
            call()
