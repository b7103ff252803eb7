"""Compile this checkout's rules into build/compiled/, to be used until their source changes.

python tools/compile.py
MYPYC_OPT_LEVEL=0 python tools/compile.py    builds sooner and runs slower
"""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A running arena may still load modules from an earlier build.
BUILDS_KEPT = 3

compiled = runpy.run_path(str(ROOT / "src" / "cardarena" / "compiled.py"))


def build(builds: Path) -> Path:
    """Work on a copy, so that an edit made meanwhile cannot end up under the wrong hash."""
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="compiling-", dir=ROOT / "build") as folder:
        scratch = Path(folder)
        shutil.copytree(
            ROOT / "src" / "cardarena",
            scratch / "src" / "cardarena",
            ignore=shutil.ignore_patterns("__pycache__", ".*"),
        )
        shutil.copy(ROOT / "setup.py", scratch)
        command = [sys.executable, "setup.py", "--quiet", "build_ext", "--build-lib", "out"]
        if subprocess.run(command, cwd=scratch).returncode or not (scratch / "out").exists():
            sys.exit("Nothing was compiled, for the reason above.")
        target: Path = builds / compiled["source_hash"](scratch / "src")
        builds.mkdir(exist_ok=True)
        if not target.exists():
            (scratch / "out").rename(target)
    return target


def main() -> None:
    if not compiled["compiling_allowed"]():
        print("CARDARENA_COMPILE=0: the rules stay plain Python.")
        return
    builds = compiled["BUILDS"]
    target = builds / compiled["source_hash"](ROOT / "src")
    if not target.exists():
        target = build(builds)
    target.touch()
    for old in sorted(builds.iterdir(), key=lambda path: path.stat().st_mtime)[:-BUILDS_KEPT]:
        shutil.rmtree(old)
    print(f"The rules are compiled in {target.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
