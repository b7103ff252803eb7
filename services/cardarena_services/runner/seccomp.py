"""The seccomp filter, which denies whatever syscalls.txt does not list."""

import errno
import platform
import struct
from collections.abc import Iterable
from pathlib import Path

ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""For each, its column of numbers in syscalls.txt and the kernel's name for it."""

Program = list[bytes]

_TABLE = Path(__file__).with_name("syscalls.txt").read_text().splitlines()
_CALLS = [line.split() for line in _TABLE if line[:1].isalpha()]

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_FIRST_RECENT_CALL = 424
"""Libraries fall back from newer calls, such as clone3, when told that they do not exist."""

_ALL_BITS = 0xFFFFFFFF
_THREAD = 0x10000 | 0x400 | 0x100  # CLONE_THREAD, CLONE_FILES and CLONE_VM
_NAMESPACES = 0x7E020000
_O_TRUNC, _O_ACCMODE = 0o1000, 0o3
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_GROWSDOWN, _MAP_HUGETLB = 0x1, 0x20, 0x100, 0x40000
_AF_UNIX, _SOCK_STREAM, _SOCK_TYPE = 1, 1, 0xF
_PR_SET_NAME, _PR_GET_NAME = 15, 16
# Duplicating, flags and locks. The rest can send signals or enlarge a pipe.
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
# FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)


def filter_for(pid: int) -> bytes:
    """Classic BPF, for the process with this id."""
    column, architecture = ARCHITECTURES[platform.machine()]
    program = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, architecture, skip_if_true=1),
        _step(_RETURN, _KILL),
        _step(_LOAD, _NUMBER_AT),
    ]
    checks, fixed = _argument_checks(pid), {"allow": _allow(), "pretend": _pretend()}
    for kind, name, *numbers in _CALLS:
        if (number := numbers[column]) != "-":
            verdict = checks[name] if kind == "check" else fixed[kind]
            program += [_step(_IF_EQUAL, int(number), skip_if_false=len(verdict)), *verdict]
    program += [_step(_IF_AT_LEAST, _FIRST_RECENT_CALL, skip_if_false=1), *_fail(errno.ENOSYS)]
    return b"".join(program + _fail())


def _argument_checks(pid: int) -> dict[str, Program]:
    itself = _only(0, [pid])
    shared = _MAP_SHARED | _MAP_ANONYMOUS
    return {
        "open": _no_truncating_unless_writing(1),
        "openat": _no_truncating_unless_writing(2),
        # The kinds of memory that RLIMIT_DATA does not count.
        "mmap": [
            *_when(3, shared, shared, _fail()),
            *_when(3, _MAP_GROWSDOWN | _MAP_HUGETLB, 0, _allow()),
            *_fail(),
        ],
        "clone": [*_when(0, _THREAD | _NAMESPACES, _THREAD, _allow()), *_fail()],
        # A datagram pair could send to any socket in the file system.
        "socketpair": [*_when(1, _SOCK_TYPE, _SOCK_STREAM, _only(0, [_AF_UNIX])), *_fail()],
        "kill": itself,
        "tkill": itself,
        "tgkill": itself,
        "prlimit64": _only(0, [0, pid]),
        "prctl": _only(0, [_PR_SET_NAME, _PR_GET_NAME], errno.EINVAL),
        "fcntl": _only(1, _FCNTLS, errno.EINVAL),
        "ioctl": _only(1, _IOCTLS, errno.ENOTTY),
        # A copy sets given times. `touch` gives none, and makes its file only if this fails.
        "utimensat": [*_when(2, _ALL_BITS, 0, _fail()), *_pretend()],
    }


def _no_truncating_unless_writing(flags_argument: int) -> Program:
    """Before Linux 6.2, Landlock lets these empty a file that may not be written."""
    both = _O_TRUNC | _O_ACCMODE
    return [
        *_when(flags_argument, both, _O_TRUNC, _fail()),
        *_when(flags_argument, _O_ACCMODE, _O_ACCMODE, _fail()),
        *_allow(),
    ]


def _only(argument: int, values: Iterable[int], otherwise: int = errno.EPERM) -> Program:
    allowed = [step for value in values for step in _when(argument, _ALL_BITS, value, _allow())]
    return allowed + _fail(otherwise)


def _when(argument: int, mask: int, value: int, then: Program) -> Program:
    """Looks at the low 32 bits, which hold all that the kernel reads of these arguments."""
    return [
        _step(_LOAD, _ARGUMENTS_AT + 8 * argument),
        _step(_AND, mask),
        _step(_IF_EQUAL, value, skip_if_false=len(then)),
        *then,
    ]


def _allow() -> Program:
    return [_step(_RETURN, _ALLOW)]


def _pretend() -> Program:
    """The call is skipped, and returns 0."""
    return _fail(0)


def _fail(error: int = errno.EPERM) -> Program:
    return [_step(_RETURN, _FAIL | error)]


def _step(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("=HBBI", code, skip_if_true, skip_if_false, operand)
