import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from common import accuracy, plane

import dbal


def test_threads_that_share_a_growing_learner_lose_no_label():
    X, y = plane()
    learner = dbal.Learner.load(dbal.Learner(X, max_labels=2).save(), X)

    def label(i):
        learner.ask()
        learner.tell(i, y[i])
        learner.predict(X[:50])
        return dbal.Learner.load(learner.save(), X).status.labels

    with ThreadPoolExecutor(4) as threads:
        assert max(threads.map(label, range(300))) == 300
    assert {entry.row: entry.label for entry in learner.entries()} == dict(enumerate(y[:300]))
    assert accuracy(learner, X, y) > 0.97


def test_the_core_lets_other_threads_run():
    X, y = plane(dim=30)
    learner, labels = dbal.Learner(X), y.tolist()
    go, done = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and done.set())
    other.start()
    # With no forced switch, only a call that releases the GIL lets the other thread in.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        while not done.is_set() and labels:
            learner.tell(len(labels) - 1, labels.pop())
        assert done.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
