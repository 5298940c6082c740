"""The learner: one method for each call of the core, each under the learner's lock."""

from __future__ import annotations

import operator
import threading
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from . import _run, _votes
from ._core import Core, saved_config
from ._integers import as_count, as_index, as_indices
from ._labels import Classes
from ._model import Model, Predictor
from ._native import check, ffi, lib, pointer, refusal
from ._results import (
    STATES,
    Audit,
    Entry,
    Interval,
    Split,
    State,
    Status,
    Suspect,
    entry_from,
    interval_from,
    status_from,
)
from ._rows import Data, Rows
from ._settings import Settings, changed, default_config, settings_of, to_c
from ._warnings import PoorFitWarning, warn

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self, Unpack

    from .sklearn import Classifier


class Learner(Predictor):
    """Says which row to get labelled next, learns from the answer, and says when to stop.

        learner = Learner(X)
        while (i := learner.ask()) is not None:
            learner.tell(i, label_of(i))
        learner.predict(X_new)

    A refused call raises ValueError, TypeError or IndexError, and changes nothing that was
    learned. Threads may share a learner: their calls take turns.

    If the labels contradict the model, it warns with PoorFitWarning when the questions end, and
    when the model is first used.
    """

    _history: list[tuple[int, float]]
    _index: Any
    _warned_in: int | None

    def __init__(
        self,
        X: Data | None = None,
        *,
        classes: Iterable[Any] | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        """Makes a learner with no labels.

        Args:
            X: The pool, as rows by features. A frame is copied. An array is borrowed, so do not
                change it. A stream or designed trials have none, and take `source` and `dim`.
            classes: The names of the classes, from 2 to 64 of them. By default, 0 and 1.
            settings: See `Settings`. The log grows by itself unless `max_labels` is given.
        """
        names, pool = Classes.named(classes), None if X is None else Rows(X)
        dim = settings.get("dim", None if pool is None else pool.dim)
        if dim is None:
            raise TypeError("a learner needs a pool X, or dim= if it has none")
        defaults = default_config(settings.get("model", "separator"), dim, len(names))
        config = changed(defaults, settings)
        core = Core(config, fixed=settings.get("max_labels") is not None)
        if pool is not None:
            core.take_pool(lib.dbal_set_pool, pool)
        self._adopt(core, names)

    # Questions

    def ask(self) -> int | None:
        """The row to get labelled next, or None if there is none: `state` then says why.

        Asking again without telling gives the same row.
        """
        with self._lock:
            # This needs no `_call`: it changes neither the log nor the count of labels.
            result = check(lib.dbal_ask(self._core.handle, self._index))
            self._has_learned = True
            if result:
                self._warn_of_poor_fit()
            return None if result else self._index[0]

    def ask_batch(self, size: int) -> list[int]:
        """Up to `size` rows to get labelled together, best first. With none, `state` says why.

        Answers may come in any order, or never. Asking again before any has come gives the same
        rows.
        """
        batch = self._ask_several(lib.dbal_ask_batch, as_count(size, "size"))
        if not batch:
            self._warn_of_poor_fit()
        return batch

    def offer(self, row: Data) -> int | None:
        """Shows a stream's next row. If it is worth a label, returns an id under which to `tell`.

        The label may come at any time. Go on offering whatever the `state`: a converged learner
        asks again if the rows move.
        """
        with self._lock:
            rows = self._rows(row, single=True)
            result = self._check(rows, self._learn(lib.dbal_offer, rows.c, self._index))
            self._columns = self._columns or rows.columns
            return None if result else self._index[0]

    def ask_trial(self) -> NDArray[np.bool_] | None:
        """The next designed trial, as a mask over the items, or None if there is none.

        Give the result with `add([trial], [failed])`. Until then, asking gives the same trial.
        """
        items = np.empty(self._core.config.dim, dtype=np.bool_)
        result = check(self._learn(lib.dbal_ask_trial, pointer("uint8_t", items), len(items)))
        if result:
            self._warn_of_poor_fit()
        return None if result else items

    def run(
        self,
        label_of: Callable[[Any], Any],
        *,
        max_questions: int | None = None,
        progress: bool = True,
    ) -> Status:
        """Asks and tells until the learner stops, and returns its status.

        If `label_of` raises, the labels so far are kept, and running again goes on from there.

        Args:
            label_of: Takes a row's index, and returns its label or `SKIP`. For designed trials it
                takes the trial.
            max_questions: Return after so many at most.
            progress: Show a progress bar, which needs the extra `dbal[progress]`.
        """
        _run.run(self, label_of, max_questions, progress)
        self._warn_of_poor_fit()
        return self.status

    # Answers

    def tell(self, index: SupportsIndex, label: Any) -> None:
        """Learns the label of any row or id, asked for or not. Telling again replaces it."""
        row, code = as_index(index), self._classes.encode(label)
        with self._lock:
            self._note_diameter()
            if result := self._core.call(lib.dbal_tell, row, code):
                _check_stored(result, row)
            self._has_learned = True

    def tell_many(self, indices: ArrayLike, labels: ArrayLike) -> None:
        """Learns the labels of several rows in one update: all of them, or none."""
        self._check_count(indices)
        rows = pointer("size_t", as_indices(indices))
        codes = pointer("int32_t", self._classes.encode_each(labels, len(rows)))
        _check_stored(self._learn(lib.dbal_tell_many, rows, codes, len(rows)))

    def add(self, X: Data, labels: ArrayLike) -> range:
        """Learns labelled rows from outside the pool, in one update, and returns their ids.

        The rows are copied, and equal rows each count. An id serves wherever an index does.
        """
        return self._add(self._learn, lib.dbal_add, X, labels)

    def add_class(self, name: Any) -> None:
        """Takes on one more class, as the last of `classes`. Every label is kept."""
        with self._lock:
            classes = Classes((*self.classes, name))
            self._core.grow(more_classes=1)
            try:
                check(self._learn(lib.dbal_add_class, ffi.new("int32_t *")))
            finally:
                # A KeyboardInterrupt can hide that the core has taken it.
                if len(self._core.labels_by_class()) == len(classes):
                    self._classes = classes

    def record(self, index: SupportsIndex, label: Any) -> None:
        """Like `tell`, but leaves the learning to `work` or the next question."""
        row, code = as_index(index), self._classes.encode(label)
        _check_stored(self._call(lib.dbal_record, row, code), row)

    def record_examples(self, X: Data, labels: ArrayLike) -> range:
        """Like `add`, but leaves the learning to `work` or the next question."""
        return self._add(self._call, lib.dbal_record_examples, X, labels)

    def work(self, steps: int) -> bool:
        """Does up to so many small steps towards the next question. Returns whether any are left.

        How the work is sliced does not change its result.
        """
        with self._lock:
            result = check(self._call(lib.dbal_work, as_count(steps, "steps", least=0)))
            if result == lib.DBAL_MORE_WORK:
                return True
            self._has_learned = True
            return False

    # Corrections

    def skip(self, index: SupportsIndex) -> None:
        """Says that a row cannot be labelled, so that neither it nor a copy is asked about again.

        Any label that it had is withdrawn.
        """
        row = as_index(index)
        _check_stored(self._learn(lib.dbal_skip, row), row)

    def forget(self, index: SupportsIndex) -> None:
        """Removes a row's label, or its skip, as if it had never been given."""
        row = as_index(index)
        _check_stored(self._learn(lib.dbal_forget, row), row)

    def suspects(self, count: int = 10) -> list[Suspect]:
        """Up to `count` of the labels most likely to be wrong, likeliest first."""
        count = as_count(count, "count", clip=lib.DBAL_MAX_LABELS)
        suspects = self._list("dbal_correction", count, lib.dbal_corrections)
        return [Suspect(it.index, it.chance, self.classes[it.label]) for it in suspects]

    def entries(self) -> list[Entry]:
        """The log: the labels that are learned from, oldest first, and then the other entries."""
        with self._lock:
            entries = self._list("dbal_entry", self._core.status().entries, lib.dbal_entries)
        return [entry_from(entry, self.classes) for entry in entries]

    def set_pool(self, X: Data) -> None:
        """Takes a pool that has moved or grown. Every logged row must be unchanged at its index."""
        self._take_pool(lib.dbal_set_pool, X)

    def replace_pool(self, X: Data) -> None:
        """Takes any other pool. A label whose row is no longer at its index is kept, with an id."""
        self._take_pool(lib.dbal_replace_pool, X)

    # Audits

    def audit(self, label_of: Callable[[int], Any] | None = None, rows: int = 100) -> Audit:
        """The model's accuracy on the unlabelled rows, from the audit's labels.

        With `label_of`, it first has up to `rows` more random rows labelled. Audit labels are not
        learned from until `end_audit`.
        """
        if label_of is not None:
            for index in self.ask_audit(rows):
                _run.answer(self, index, label_of(index))
        audit = ffi.new("dbal_audit *")
        check(self._read(lib.dbal_get_audit, audit))
        return Audit(audit.rows, interval_from(audit.accuracy))

    def ask_audit(self, rows: int) -> list[int]:
        """Up to so many audit rows, to answer with `tell`: any unanswered, then random ones."""
        return self._ask_several(lib.dbal_ask_audit, as_count(rows, "rows"))

    def end_audit(self) -> None:
        """Ends the audit, and learns from its labels."""
        check(self._learn(lib.dbal_end_audit))

    # The model

    def export(self) -> Model:
        """A copy of the model as it stands, which predicts with no learner and no pool."""
        count = ffi.new("size_t *")
        with self._lock:
            check(self._read(lib.dbal_export_size, count))
            words = np.empty(count[0], dtype="<u4")
            check(self._use_model(lib.dbal_export, pointer("uint32_t", words), len(words)))
            classes, poor_fit = self.classes, self.poor_fit
        return Model(words.tobytes(), classes=classes, columns=self._columns, poor_fit=poor_fit)

    def classifier(self) -> Classifier:
        """The model as it stands, as a fitted scikit-learn classifier. Needs `dbal[sklearn]`."""
        from .sklearn import Classifier

        return Classifier(self.export(), self.settings)

    @property
    def weights(self) -> NDArray[np.float64]:
        """A separator's weights, in your units: the second class is `x @ weights + bias > 0`.

        With more than two classes they are classes by features, and the class is that of the
        largest `weights @ x + bias`.
        """
        return self._weights_and_bias()[0]

    @property
    def bias(self) -> Any:
        """A separator's intercept, in your own units: a float, or an array with more classes."""
        return self._weights_and_bias()[1]

    @property
    def literals(self) -> list[int]:
        """A disjunction's features, in rising order: any one of them gives the second class."""
        literals = list(self._list("size_t", lib.DBAL_MAX_LITERALS, lib.dbal_literals))
        self._warn_of_poor_fit()
        return literals

    def twins(self, feature: SupportsIndex) -> list[int]:
        """The other features that equal this one in every row of the pool."""
        return list(self._list("size_t", self._core.config.dim, lib.dbal_twins, as_index(feature)))

    # Where it stands

    @property
    def status(self) -> Status:
        """The state, the counts and the estimates, all from one moment."""
        with self._lock:
            labels_by_class = dict(zip(self.classes, self._core.labels_by_class()))
            return status_from(self._core.status(), labels_by_class)

    @property
    def state(self) -> State:
        """Either "learning", or why there is no question. "converged" is no promise of accuracy."""
        with self._lock:
            return STATES[self._core.status().state]

    @property
    def diameter(self) -> float:
        """The share of all rows on which two plausible hypotheses disagree, on average."""
        with self._lock:
            return float(self._core.status().diameter)

    @property
    def poor_fit(self) -> bool:
        """Whether the labels are very noisy, or the hypothesis class is wrong."""
        with self._lock:
            return bool(self._core.status().poor_fit)

    @property
    def history(self) -> list[tuple[int, float]]:
        """Pairs of a count of labels and the diameter then, since it was made or loaded."""
        with self._lock:
            self._note_diameter()
            return list(self._history)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the diameter against labels, on `ax` or in a new figure. Needs `dbal[plot]`."""
        from ._plot import plot

        return plot(self.history, self.epsilon, ax)

    @property
    def settings(self) -> Settings:
        """A copy of every setting. `max_labels` is None if the log grows by itself."""
        with self._lock:
            settings = settings_of(self._core.config)
        if self._core.grows:
            settings["max_labels"] = None
        return settings

    @property
    def epsilon(self) -> float:
        """The threshold of the stop rule. Lower it, and a learner that had stopped may go on."""
        return self.settings["epsilon"]

    @epsilon.setter
    def epsilon(self, value: float) -> None:
        epsilon = to_c("epsilon", value)
        with self._lock:
            check(self._call(lib.dbal_set_epsilon, epsilon))
            self._core.config.epsilon = epsilon

    def __repr__(self) -> str:
        with self._lock:
            settings, pool, status = self.settings, self._core.pool, self.status
        source = settings["source"] if pool is None else f"pool of {pool.count}"
        problem = f"{settings['model']}, {settings['dim']} features, {source}"
        return f"<dbal.Learner: {problem}; {_run.summarise(status)}>"

    # Inside the committee

    def estimate_diameter(self, X: Data) -> Interval:
        """The average diameter with a 95% interval, taking X as a random sample of the data."""
        rows, interval = self._rows(X), ffi.new("dbal_interval *")
        self._check(rows, self._learn(lib.dbal_estimate_diameter, rows.c, interval))
        return interval_from(interval)

    def estimate_split(self, point: Data, X: Data) -> Split:
        """How well one row splits the committee, with distances measured on X."""
        points, rows = self._rows(point, single=True), self._rows(X)
        if points.count != 1:
            raise ValueError(f"the point must be one row, not {points.count}")
        # The core would not say which of the two it refused, so the point is first tried alone.
        self._check(points, self._read(lib.dbal_predict, points.c, [0]))
        split = ffi.new("dbal_split *")
        self._check(rows, self._learn(lib.dbal_estimate_split, points.c, 0, rows.c, split))
        return Split(split.support, split.plus, split.minus, split.rho)

    def votes(self, X: Data) -> NDArray[Any]:
        """The class that each member of the committee gives each row: rows by members."""
        rows, members = self._rows(X), self._core.config.committee
        with self._lock:
            words = _votes.blank_words(rows.count, members, len(self._classes))
            output = pointer("uint64_t", words)
            self._check(rows, self._call(lib.dbal_votes, rows.c, output, words.size))
        return self._classes.decode_all(_votes.unpack(words, members))

    # Snapshots

    def save(self, *, labels_only: bool = False) -> bytes:
        """A snapshot that `load`, or dbal in any other language, goes on from exactly.

        It holds neither the pool nor `classes`; a pickle holds both. With `labels_only` it is
        smaller, and the loaded learner draws a new committee, so it asks other questions.
        """
        contents = lib.DBAL_SAVE_LABELS if labels_only else lib.DBAL_SAVE_EVERYTHING
        with self._lock:
            return self._core.save(contents)

    @classmethod
    def load(
        cls,
        snapshot: bytes,
        X: Data | None = None,
        *,
        classes: Iterable[Any] | None = None,
        **settings: Unpack[Settings],
    ) -> Self:
        """The learner that was saved.

        Args:
            snapshot: From `save`.
            X: The pool, with every logged row unchanged at its index. Without it the learner can
                predict, and take a pool later.
            classes: A name for each of the snapshot's classes. By default, 0 and up.
            settings: Any to change. The log grows by itself unless `max_labels` is given.
        """
        snapshot, pool = bytes(memoryview(snapshot)), None if X is None else Rows(X)
        saved = saved_config(snapshot)
        names = Classes.saved(classes, saved.classes, "snapshot")
        config = changed(saved, settings)
        if config.seed != saved.seed:
            raise ValueError(f"the seed cannot change: the snapshot's is {saved.seed}")
        core = Core(config, fixed=settings.get("max_labels") is not None)
        core.restore(snapshot)
        if pool is not None:
            core.take_pool(lib.dbal_set_pool, pool)
        learner = cls.__new__(cls)
        learner._adopt(core, names)
        if config.epsilon != saved.epsilon:
            learner.epsilon = config.epsilon
        return learner

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            pool = self._core.pool
            return {
                "snapshot": self.save(),
                "pool": None if pool is None else pool.data,
                "classes": self.classes,
                "max_labels": self.settings["max_labels"],
                "columns": self._columns,
                "history": self.history,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot, pool = state["snapshot"], None if state["pool"] is None else Rows(state["pool"])
        core = Core(saved_config(snapshot), fixed=state["max_labels"] is not None)
        core.restore(snapshot)
        if pool is not None:
            try:
                core.take_own_pool(pool)
            except ValueError as error:
                # The pickle may be the only copy of the labels, so it must open.
                problem = f"the pool was changed in place, and is left out ({error})"
                warn(f"{problem}. Every label is kept: call replace_pool")
        self._adopt(core, Classes(state["classes"]))
        self._columns, self._history = state["columns"], state["history"]

    # Calling the core

    def _adopt(self, core: Core, classes: Classes) -> None:
        self._lock = threading.RLock()
        self._core = core
        self._classes = classes
        self._columns = None if core.pool is None else core.pool.columns
        self._history = []
        self._has_learned = False
        self._warned_in = None
        self._index = ffi.new("size_t *")

    def _note_diameter(self) -> None:
        """The history is written late: before the next change, or when it is read."""
        if self._has_learned:
            status = self._core.status()
            labels, history = status.labels, self._history
            while history and history[-1][0] >= labels:
                history.pop()
            history.append((labels, status.diameter))
            self._has_learned = False

    def _predict_into(self, rows: Rows, output: Any, *, chances: bool) -> None:
        function = lib.dbal_predict_proba if chances else lib.dbal_predict
        self._check(rows, self._use_model(function, rows.c, output))

    def _warn_of_poor_fit(self) -> None:
        """Once while it learns and once when it stops, so that a loop is not flooded."""
        with self._lock:
            status = self._core.status()
            state = status.state if status.poor_fit else None
            if state is not None and state != self._warned_in:
                model = self.settings["model"]
                cure = 'Try model="curve", or see' if model == "separator" else "See"
                advice = (
                    f"do not trust this model ({_run.summarise(self.status)}): the labels are very "
                    f"noisy, or no {model} follows them. {cure} suspects() and audit()"
                )
                warn(advice, PoorFitWarning)
            self._warned_in = state

    def _use_model(self, function: Any, *arguments: Any) -> int:
        result = self._read(function, *arguments)
        if result >= 0:
            self._warn_of_poor_fit()
        return result

    def _read(self, function: Any, *arguments: Any) -> int:
        with self._lock:
            result: int = function(self._core.handle, *arguments)
        return result

    def _call(self, function: Any, *arguments: Any) -> int:
        """Makes a call that may change the learner."""
        with self._lock:
            self._note_diameter()
            return self._core.call(function, *arguments)

    def _learn(self, function: Any, *arguments: Any) -> int:
        """The same, for a call that finishes the update."""
        with self._lock:
            result = self._call(function, *arguments)
            self._has_learned = result >= 0
        return result

    def _list(self, c_type: str, capacity: int, function: Any, *arguments: Any) -> Iterable[Any]:
        """Makes a call that ends with an array, its capacity, and the count that it wrote."""
        items, count = ffi.new(f"{c_type}[]", capacity), ffi.new("size_t *")
        check(self._read(function, *arguments, items, capacity, count))
        # An item points into the array, which the generator keeps alive.
        return (items[place] for place in range(count[0]))

    def _ask_several(self, function: Any, most: int) -> list[int]:
        with self._lock:
            pool = self._core.pool
            most = min(most, 1 if pool is None else pool.count, lib.DBAL_MAX_LABELS)
            indices, count = ffi.new("size_t[]", most), ffi.new("size_t *")
            check(self._call(function, indices, most, count))
        return list(indices[0 : count[0]])

    def _add(self, call: Callable[..., int], function: Any, X: Data, labels: ArrayLike) -> range:
        self._check_count(labels)
        with self._lock:
            rows, first = self._rows(X), ffi.new("size_t *")
            codes = pointer("int32_t", self._classes.encode_each(labels, rows.count))
            _check_stored(self._check(rows, call(function, rows.c, codes, first)))
            self._columns = self._columns or rows.columns
        return range(first[0], first[0] + rows.count)

    def _check_count(self, answers: Any) -> None:
        """Refuses more answers than any log holds, before they are copied."""
        count = operator.length_hint(answers)
        if count > lib.DBAL_MAX_LABELS and not self._core.config.drop_oldest:
            context = f"{count} labels are over the limit of {lib.DBAL_MAX_LABELS}"
            raise refusal(lib.DBAL_LOG_FULL, context)

    def _take_pool(self, function: Any, X: Data) -> None:
        pool = self._rows(X)
        with self._lock:
            self._note_diameter()
            self._core.take_pool(function, pool)
            self._columns = self._columns or pool.columns

    def _weights_and_bias(self) -> tuple[NDArray[np.float64], Any]:
        with self._lock:
            classes, dim = len(self._classes), self._core.config.dim
            weights, bias = np.empty((classes, dim)), np.empty(classes)
            for label in range(classes):
                outputs = pointer("double", weights[label]), dim, pointer("double", bias[label:])
                check(self._use_model(lib.dbal_class_weights, label, *outputs))
        # Of two classes, the first has only zeros.
        return (weights, bias) if classes > 2 else (weights[1], float(bias[1]))

    def _rows(self, X: Data, *, single: bool = False) -> Rows:
        return Rows(X, single=single).expect_columns(self._columns)

    def _check(self, rows: Rows, result: int) -> int:
        return result if result >= 0 else rows.check(result, self._core.config.model)


def _check_stored(result: int, row: int | None = None) -> None:
    """From a call that answers, a full log means a lost answer, so it is an error."""
    if result < 0 or result == lib.DBAL_LOG_FULL:
        raise refusal(result, "nothing was stored" if row is None else f"row {row}")
