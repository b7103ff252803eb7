"""Generate the Python stubs from `proto/`, or check that the committed ones are fresh.

python tools/stubs.py [FILE.proto ...]
python tools/stubs.py --check
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto"
SOURCE = ROOT / "src"


def generate(protos: list[Path], out: Path) -> None:
    with_services = [proto for proto in protos if "\nservice " in proto.read_text()]
    # protoc finds the mypy plugins on PATH.
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for files, plugins in (
        (protos, ["python", "mypy"]),
        (with_services, ["grpc_python", "mypy_grpc"]),
    ):
        if files:
            outputs = [
                f"--{plugin}_out={'quiet:' if 'mypy' in plugin else ''}{out}" for plugin in plugins
            ]
            protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}"]
            subprocess.run([*protoc, *outputs, *map(str, files)], check=True, env=env)


def stubs_in(root: Path) -> dict[Path, bytes]:
    files = (path for path in root.rglob("*_pb2*") if path.suffix in (".py", ".pyi"))
    return {path.relative_to(root): path.read_bytes() for path in files}


def stale_stubs(protos: list[Path]) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        generate(protos, Path(scratch))
        fresh = stubs_in(Path(scratch))
    committed = stubs_in(SOURCE)
    return sorted(path for path in {*fresh, *committed} if fresh.get(path) != committed.get(path))


def main(arguments: list[str]) -> None:
    every_proto = sorted(PROTO.rglob("*.proto"))
    if arguments != ["--check"]:
        generate([Path(name).resolve() for name in arguments] or every_proto, SOURCE)
    elif stale := stale_stubs(every_proto):
        sys.exit(f"Stale stubs, run `make stubs`: {', '.join(map(str, stale))}")


if __name__ == "__main__":
    main(sys.argv[1:])
