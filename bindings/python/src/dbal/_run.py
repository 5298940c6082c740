"""The loop of asking and telling, with a progress bar."""

from __future__ import annotations

from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any

from ._extras import needs_extra
from ._integers import as_count
from ._labels import SKIP

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ._learner import Learner
    from ._results import Status


def run(
    learner: Learner, label_of: Callable[[Any], Any], max_questions: int | None, progress: bool
) -> None:
    limit = None if max_questions is None else as_count(max_questions, "max_questions", least=0)
    put_question = _run_trial if learner.settings["source"] == "trials" else _label_row
    with _progress_bar(learner, limit, progress) as advance:
        for _ in count() if limit is None else range(limit):
            if not put_question(learner, label_of):
                break
            advance()


def answer(learner: Learner, index: int, label: Any) -> None:
    if label is SKIP:
        learner.skip(index)
    else:
        learner.tell(index, label)


def summarise(status: Status) -> str:
    words = f"{status.state}, {status.labels} labels, diameter {status.diameter:.3g}"
    words += f", noise {status.noise:.2g}" + (", poor fit" if status.poor_fit else "")
    if status.unseen_classes and status.state != "learning":
        words += f", never met {' or '.join(map(repr, status.unseen_classes))}"
    return words


def _label_row(learner: Learner, label_of: Callable[[int], Any]) -> bool:
    index = learner.ask()
    if index is not None:
        answer(learner, index, label_of(index))
    return index is not None


def _run_trial(learner: Learner, label_of: Callable[[Any], Any]) -> bool:
    trial = learner.ask_trial()
    if trial is None:
        return False
    # The function gets a copy, so that nothing it does can change the row that is logged.
    label = label_of(trial.copy())
    if label is SKIP:
        raise ValueError("a designed trial cannot be skipped: it would be composed again")
    learner.add([trial], [label])
    return True


@contextmanager
def _progress_bar(learner: Learner, total: int | None, shown: bool) -> Iterator[Callable[[], None]]:
    if not shown:
        yield lambda: None
        return
    with needs_extra("progress", ", or pass progress=False"):
        from tqdm.auto import tqdm

    with tqdm(total=total, unit=" questions") as bar:

        def advance(questions: int = 1) -> None:
            bar.set_postfix_str(summarise(learner.status), refresh=False)
            bar.update(questions)

        yield advance
        advance(0)
