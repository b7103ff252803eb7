"""The warm parent of hosted bots, run by path. Each process that it forks confines itself, and
then becomes a bot.

A fork reads one line of JSON on standard input, and answers with one line: CONFINED, or why it
is not. Nothing of the bot's has run until then, so any failure is the arena's.

A Python bot keeps all that the parent holds. So the parent has one thread, is told nothing about
any bot, and loads only what every bot may read: no house bot, no operator's game, and no numpy,
whose random numbers the forks would share.
"""

import ctypes
import gc
import json
import os
import resource
import signal
import socket
import stat
import struct
import sys
from contextlib import suppress

CONFINED = "confined"
RUNNING = b"running"

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _REMOVE_FOLDER, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_FOLDER, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE | _READ | _TRUNCATE
_CHANGE = _WRITE | _TRUNCATE | _MOVE | _MAKE_FILE | _MAKE_FOLDER | _REMOVE_FILE | _REMOVE_FOLDER
_RIGHTS = {"list": _LIST, "read": _READ | _LIST | _EXECUTE, "write": _READ | _LIST | _CHANGE}
_KNOWN_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
"""How many rights over files each version of Landlock has. Later ones have 16 or more."""

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER, _CAPABILITY_VERSION = 2, 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def _call(what: str, function: str, *arguments: int | bytes | None) -> int:
    widened = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, function)(*widened)
    if result < 0:
        raise OSError(f"{what} ({os.strerror(ctypes.get_errno()).lower()})")
    return result


def _restrict_files(paths: dict[str, list[str]]) -> None:
    missing = "this kernel does not offer Landlock, which came with Linux 5.13"
    version = _call(missing, "syscall", _CREATE_RULESET, None, 0, 1)
    known = (1 << _KNOWN_RIGHTS.get(version, 16)) - 1
    # Seccomp denies TCP, signals and abstract sockets. Where it can, so does Landlock.
    handled = struct.pack("=QQQ", known, 3 * (version >= 4), 3 * (version >= 6))
    rules = _call("Landlock refused a rule set", "syscall", _CREATE_RULESET, handled, 24, 0)
    for access, rights in _RIGHTS.items():
        for path in paths[access]:
            try:
                target = os.open(path, os.O_PATH)
            except (FileNotFoundError, PermissionError):
                continue
            is_folder = stat.S_ISDIR(os.fstat(target).st_mode)
            possible = known if is_folder else known & _FILE_RIGHTS
            rule = struct.pack("=Qi", rights & possible, target)
            _call(f"Landlock refused {path}", "syscall", _ADD_RULE, rules, 1, rule, 0)
            os.close(target)
    _call("Landlock could not be applied", "syscall", _RESTRICT_SELF, rules, 0)
    os.close(rules)


def _drop_privileges() -> None:
    """With no new privileges, even root gets no capability back from exec."""
    _call("privileges could not be fixed", "prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    header, none = struct.pack("=Ii", _CAPABILITY_VERSION, 0), bytes(24)
    _call("capabilities could not be dropped", "capset", header, none)


def _set_limits(limits: dict[str, int]) -> None:
    for name, wanted in limits.items():
        kind = getattr(resource, name)
        ceiling = resource.getrlimit(kind)[1]
        limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (limit, limit))


def _filter_calls(program: bytes) -> None:
    steps = ctypes.create_string_buffer(program, len(program))
    described = struct.pack("HP", len(program) // 8, ctypes.addressof(steps))
    missing = "this kernel does not offer seccomp filters"
    _call(missing, "prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, described, 0, 0)


def _become_a_bot() -> None:
    # Nothing else is sent until we answer, so buffering takes none of the bot's input.
    with open(0, "rb", closefd=False) as orders:
        policy = json.loads(orders.readline())
    # If memory runs short, the kernel should end a bot before the Runner.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:  # noqa: PTH123
        score.write("1000")
    try:
        os.nice(5)
        os.chdir(policy["folder"])
        _drop_privileges()
        _call("it could not be tied to the Runner", "prctl", _PR_SET_PDEATHSIG, signal.SIGKILL)
        _restrict_files(policy["paths"])
        _set_limits(policy["limits"])
        _filter_calls(bytes.fromhex(policy["filter"]))
    except (OSError, ValueError) as error:
        os.write(1, f"{error}\n".encode())
        return
    os.write(1, f"{CONFINED}\n".encode())
    command = policy["command"]
    if policy["python_bot"]:
        from cardarena.sdk.process import child

        os.environ.clear()
        os.environ.update(policy["environment"])
        child.main(command)
        return
    # Python ignores these, and another program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(command[0], command, policy["environment"])
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")


def _fork_as_asked() -> bool:
    """True in a fork, and False once the Runner has gone.

    Three pipes ask for a fork, which is answered with its id. An id asks how that one ended.
    None is waited for until then, so its id cannot pass to another process meanwhile.
    """
    runner = socket.socket(fileno=0)
    while True:
        order, pipes, _, _ = socket.recv_fds(runner, 32, 3)
        if not order:
            return False
        if not pipes:
            ended, status = os.waitpid(int(order), os.WNOHANG)
            runner.send(b"%d" % os.waitstatus_to_exitcode(status) if ended else RUNNING)
            continue
        if not (pid := os.fork()):
            runner.detach()
            os.setsid()
            for number, pipe in enumerate(pipes):
                os.dup2(pipe, number)
            os.closerange(3, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
            return True
        for pipe in pipes:
            os.close(pipe)
        runner.send(b"%d" % pid)


def _warm_up() -> None:
    import cardarena.sdk.process.child
    from cardarena.games import OURS

    for name in OURS:
        cardarena.load(name)
    # Or a fork's first collection would copy every page.
    gc.freeze()


if __name__ == "__main__":
    _warm_up()
    if _fork_as_asked():
        _become_a_bot()
