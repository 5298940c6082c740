"""Where the default learner stops on real data, beside logistic regression on all the labels."""

from statistics import mean, median
from typing import NamedTuple

from dbal import Learner
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from .datasets import DataSet, Split, read_folder
from .learning import answer
from .margin import unchecked
from .report import Report, Row, number

EARLY = 100
MOST_LABELS = 1_000


class Run(NamedTuple):
    early_error: float
    labels: int
    error: float
    converged: bool


def run_to_stop(split: Split, seed: int) -> Run:
    learner = Learner(split.pool, seed=seed)
    labels = answer(learner, split.labels, EARLY)
    early_error = split.error(learner.predict(split.test))
    labels += answer(learner, split.labels, MOST_LABELS - labels)
    error = split.error(learner.predict(split.test))
    return Run(early_error, labels, error, learner.state == "converged")


def all_labels_error(splits: list[Split]) -> float:
    """At the C that is best on the test rows."""

    def error(split: Split, c: float) -> float:
        model = LogisticRegression(C=c, solver="newton-cg").fit(split.pool, split.labels)
        return split.error(model.predict(split.test))

    scaled = [split.scaled(each_column=True) for split in splits]
    with unchecked():
        return min(mean(error(split, c) for split in scaled) for c in (0.01, 1, 100, 1e4))


def table_row(report: Report, data: DataSet) -> Row:
    splits = [data.split(seed) for seed in range(1 if report.quick else 10)]
    runs = [run_to_stop(split, seed) for seed, split in enumerate(splits)]
    best, stops = all_labels_error(splits), [run.labels for run in runs]
    early = mean(run.early_error for run in runs)
    return {
        "Data": data.name,
        "All labels, %": number(best),
        f"By {EARLY}, %": report.at_most(f"stops, {data.name}", early, 1.3 * best + 0.7),
        "Labels at the stop (range)": f"{median(stops):.0f} ({min(stops)} to {max(stops)})",
        "At the stop, %": number(mean(run.error for run in runs)),
        "Converged": f"{sum(run.converged for run in runs)} of {len(runs)}",
    }


def rows(report: Report) -> list[Row]:
    return [table_row(report, data) for data in tqdm(read_folder(report.data), "stops")]


def run(report: Report) -> None:
    report.publish("stops", rows(report))
