"""Compiles the marked modules and bundles what Web serves. The rest is in pyproject.toml."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_py import build_py

SOURCE = Path("src")
compiled = runpy.run_path(str(SOURCE / "cardarena" / "compiled.py"))


def have_compiler() -> bool:
    """Whether there is a C compiler that finds Python's headers."""
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    check = [*compiler, f"-I{sysconfig.get_path('include')}", "-fsyntax-only", "-xc", "-"]
    try:
        return not subprocess.run(check, input=b"#include <Python.h>\n").returncode
    except OSError:
        return False


def extensions() -> list[Extension]:
    # An editable install runs neither command, so it never compiles.
    if not {"bdist_wheel", "build_ext"} & set(sys.argv) or not compiled["compiling_allowed"]():
        return []
    if not have_compiler():
        print("No C compiler with Python's headers: the rules stay plain Python.", file=sys.stderr)
        return []

    from mypyc.build import mypycify

    sources = [str(SOURCE / name) for name in compiled["marked_sources"](SOURCE)]
    house = [source for source in sources if {"games", "house"} <= {*Path(source).parts}]
    rules = [source for source in sources if source not in house]
    modules = mypycify(
        [
            # Only the compiled modules need to type-check, whatever else is installed.
            "--config-file=",
            "--follow-imports=silent",
            *sources,
        ],
        opt_level=os.environ.get("MYPYC_OPT_LEVEL", "3"),
        debug_level="0",
        # Two libraries, so that a ladder can withhold the house bots' and leave the rules'.
        separate=[(rules, "cardarena.rules"), (house, "cardarena.house.bots")],
        target_dir="build/mypyc",
    )
    if sys.platform == "linux":
        for module in modules:
            # Otherwise no function of a shared library is inlined into another.
            module.extra_compile_args.append("-fno-semantic-interposition")
    return modules


class BuildWithBundle(build_py):
    """The dashboard serves the contracts, which live outside any package."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            bundle = Path(self.build_lib, "cardarena_services", "web", "bundled")
            shutil.rmtree(bundle, ignore_errors=True)
            shutil.copytree("proto", bundle / "proto")


setup(ext_modules=extensions(), cmdclass={"build_py": BuildWithBundle})
