"""The package keeps up with the header, and its manual with the package."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from common import REPOSITORY

import dbal

PAGES = Path(os.environ.get("DBAL_PAGES", REPOSITORY))
MANUAL = PAGES / "docs/python.md"
# Python describes rows itself, keeps a snapshot in memory, and predicts through a Model.
# Its wheel always has the library's own header. The other classes only make a firmware smaller.
# The calls for any number of classes serve for two, and a loaded config has the count of classes.
HAS_AN_EQUIVALENT = (
    r"dbal_(rows_\w+|save_in_parts|predict_proba|check_header|small_\w*separator|exported_\w+"
    r"|committee_\w+|suspects|weights|snapshot_classes)"
)


def test_every_call_of_the_core_is_used():
    header = (REPOSITORY / "include/dbal.h").read_text()
    calls = set(re.findall(r"^\w[\w *]+\b(dbal_(?!paper_)\w+)\(", header, re.MULTILINE))
    source = "".join(path.read_text() for path in Path(dbal.__file__).parent.glob("*.py"))
    unused = calls - set(re.findall(r"lib\.(dbal_\w+)", source))
    unused -= {call.removesuffix("_sized") for call in calls - unused}
    assert "dbal_ask" in calls
    assert [call for call in unused if not re.fullmatch(HAS_AN_EQUIVALENT, call)] == []


def test_the_typed_settings_are_the_config_s_fields():
    header = (REPOSITORY / "include/dbal.h").read_text()
    struct = re.search(r"struct dbal_config \{(.*?)\} dbal_config;", header, re.DOTALL)[1]
    fields = set(re.findall(r"(\w+);$", re.sub(r"(?s)/\*.*?\*/", "", struct), re.MULTILINE))
    settings = fields - {"struct_size", "reserved", "unused", "classes"}
    assert set(dbal.Settings.__annotations__) == settings == set(dbal.Learner([[1.0]]).settings)
    for name in fields - settings - {"classes"}:
        with pytest.raises(TypeError, match=f"there is no setting '{name}'"):
            dbal.Learner([[1.0]], **{name: 0})


def test_the_version_is_the_core_s():
    assert dbal.__version__ == importlib.metadata.version("dbal")


def test_importing_and_using_arrays_loads_no_other_library():
    script = "import sys, dbal; dbal.Learner([[1.0]]).tell_many([0], [1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "dbal" in modules
    slow = {"matplotlib", "narwhals", "pandas", "pycparser", "sklearn", "tqdm"}
    assert not slow & set(modules)


def test_every_member_has_a_docstring_and_is_in_the_manual():
    manual = MANUAL.read_text()
    for name in dbal.__all__:
        assert re.search(rf"\b{name}\b", manual), name
    for name in dir(dbal.Learner):
        if not name.startswith("_"):
            assert getattr(dbal.Learner, name).__doc__, name
            assert re.search(rf"[.`]{name}\b", manual), name


@pytest.mark.parametrize("page", [MANUAL, PAGES / "bindings/python/README.md"])
def test_the_samples_run(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    samples = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    names = {}
    for number, sample in enumerate(samples, 1):
        exec(compile(sample, f"{page.name}, sample {number}", "exec"), names)  # noqa: S102
    assert isinstance(names["learner"], dbal.Learner)
