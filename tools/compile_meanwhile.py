"""Compiles the rules beside `make up`, on time that the arena leaves idle, and ends if it does.

The arena's next matches then use them. Where there is no C compiler it does nothing.
"""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time

from cardarena.compiled import compiling_allowed, is_compiled

MYPYC = ["mypy", "setuptools", "types-protobuf", "--constraint", "constraints.txt"]


def succeeds(arguments: list[str], arena: int) -> bool:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *arguments], process_group=0, **quiet) as step:
        while step.poll() is None:
            if os.getppid() != arena:
                os.killpg(step.pid, signal.SIGINT)
                sys.exit()
            time.sleep(0.5)
    return not step.returncode


def main() -> None:
    arena = int(sys.argv[1])
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc").split()[0]
    if is_compiled() or not compiling_allowed() or not shutil.which(compiler):
        return
    # Handled and not ignored, so that the steps heed them.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    os.nice(19)
    if succeeds(["-m", "pip", "install", *MYPYC], arena) and succeeds(["tools/compile.py"], arena):
        print("The rules are now compiled, and new matches use them.", flush=True)
    else:
        print("The rules stay plain Python: `make compile` says why.", flush=True)


if __name__ == "__main__":
    main()
