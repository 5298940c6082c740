"""Puts the core in a package: its source in an sdist, and its library and header in a wheel."""

from __future__ import annotations

import json
import re
import subprocess
import sysconfig
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cffi import FFI
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
# An sdist carries the crate. In the repository it is at the root.
CRATE = HERE / "crate" if (HERE / "PKG-INFO").exists() else HERE.parent.parent


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=CRATE, text=True)


def unpack_crate(folder: Path) -> Path:
    cargo("package", "--no-verify", "--allow-dirty", f"--target-dir={folder}")
    (archive,) = folder.glob("package/*.crate")
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder / archive.stem


def compile_library() -> Path:
    options = ["--lib", "--release", "--features=standalone", "--crate-type=cdylib"]
    output = cargo("rustc", *options, "--message-format=json-render-diagnostics")
    artifacts = [json.loads(line) for line in output.splitlines() if '"filenames"' in line]
    return Path(artifacts[-1]["filenames"][0])


def translate_header(module: Path) -> Path:
    header = (CRATE / "include/dbal.h").read_text()
    # cffi reads declarations and integer constants, but nothing else of the preprocessor's.
    # A constant whose name ends in an underscore is private to the header's macros.
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    header = re.sub(r"^#(?!define \w+(?<!_) -?\d+$)(.*\\\n)*.*", "", header, flags=re.MULTILINE)
    ffi = FFI()
    ffi.cdef(header)
    ffi.set_source("_dbal_native", None)
    ffi.emit_python_code(str(module))
    return module


class CoreHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        folder, include = Path(self.scratch.name), build_data["force_include"]
        if self.target_name == "sdist":
            include[str(unpack_crate(folder))] = "crate"
            return
        # These are a package of their own, so that an editable install finds them too.
        include[str(translate_header(folder / "header.py"))] = "_dbal_native/__init__.py"
        include[str(compile_library())] = "_dbal_native/libdbal.so"
        # The library does not link to Python, so one wheel serves every version.
        build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
