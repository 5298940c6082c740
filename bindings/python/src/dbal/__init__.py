"""Active learning: which row to get labelled next, and when more labels would stop paying.

Start with `Learner`. `dbal.committee` serves an ensemble of your own.
"""

from . import committee
from ._labels import SKIP
from ._learner import Learner
from ._model import Model
from ._native import lib as _lib
from ._native import text as _text
from ._results import Audit, Entry, Interval, Split, State, Status, Suspect
from ._rows import PackedBits
from ._settings import Settings
from ._warnings import PoorFitWarning

__version__: str = _text(_lib.dbal_version())

FIRST_ID: int = _lib.DBAL_FIRST_ID
"""Rows from outside a pool have ids from here up."""

__all__ = [
    "FIRST_ID",
    "SKIP",
    "Audit",
    "Entry",
    "Interval",
    "Learner",
    "Model",
    "PackedBits",
    "PoorFitWarning",
    "Settings",
    "Split",
    "State",
    "Status",
    "Suspect",
    "committee",
]
