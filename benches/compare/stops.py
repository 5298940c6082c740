"""Where the default learner stops on real data, beside logistic regression on all the labels."""

from statistics import mean, median
from typing import NamedTuple

from dbal import Learner
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from .datasets import DataSet, Split, read_folder
from .learning import Model, answer
from .margin import unchecked
from .report import Report, Row, number

SEEDS = 10
WIDE_SEEDS = 3
EARLY = 100
MOST_LABELS = 1_000
# With more columns than this, no method is near its best so early.
WIDE = 300


class Run(NamedTuple):
    early_error: float
    labels: int
    error: float
    converged: bool
    poor_fit: bool


def run_to_stop(split: Split, model: Model, seed: int) -> Run:
    learner = Learner(split.pool, model=model, seed=seed)
    labels = answer(learner, split.labels, EARLY)
    early_error = split.error(learner.predict(split.test))
    labels += answer(learner, split.labels, MOST_LABELS - labels)
    error = split.error(learner.predict(split.test))
    return Run(early_error, labels, error, learner.state == "converged", learner.poor_fit)


def all_labels_error(splits: list[Split]) -> float:
    """At the C that is best on the test rows."""

    def error(split: Split, c: float) -> float:
        model = LogisticRegression(C=c, solver="newton-cg").fit(split.pool, split.labels)
        return split.error(model.predict(split.test))

    scaled = [split.scaled(each_column=True) for split in splits]
    with unchecked():
        return min(mean(error(split, c) for split in scaled) for c in (0.01, 1, 100, 1e4))


def at_the_stop(name: str, runs: list[Run]) -> Row:
    stops = [run.labels for run in runs]
    converged, poor = sum(run.converged for run in runs), sum(run.poor_fit for run in runs)
    return {
        f"{name}: labels (range)": f"{median(stops):.0f} ({min(stops)} to {max(stops)})",
        f"{name}: %": number(mean(run.error for run in runs)),
        f"{name}: converged, poor fits": f"{converged}, {poor}",
    }


def table_row(report: Report, data: DataSet) -> Row:
    is_wide = data.rows.shape[1] > WIDE
    seeds = 1 if report.quick else WIDE_SEEDS if is_wide else SEEDS
    splits = [data.split(seed) for seed in range(seeds)]
    separators = [run_to_stop(split, "separator", seed) for seed, split in enumerate(splits)]
    curves = [run_to_stop(split, "curve", seed) for seed, split in enumerate(splits)]
    best, early = all_labels_error(splits), mean(run.early_error for run in separators)
    judged = (
        number(early) if is_wide else report.at_most(f"stops, {data.name}", early, 1.3 * best + 0.7)
    )
    return {
        "Data": data.name,
        "All labels, %": number(best),
        f"By {EARLY}, %": judged,
        **at_the_stop("Separator", separators),
        **at_the_stop("Curve", curves),
    }


def rows(report: Report) -> list[Row]:
    sets = read_folder(report.data) + read_folder(report.wide)
    return [table_row(report, data) for data in tqdm(sets, "stops")]


def run(report: Report) -> None:
    report.publish("stops", rows(report))
