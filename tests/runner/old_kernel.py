"""Runs a command as if on a kernel without Landlock: `python old_kernel.py COMMAND...`."""

import ctypes
import errno
import os
import struct
import sys

LANDLOCK_CREATE_RULESET = 444
STEPS = [
    (0x20, 0, 0, 0),
    (0x15, 0, 1, LANDLOCK_CREATE_RULESET),
    (0x06, 0, 0, 0x00050000 | errno.ENOSYS),
    (0x06, 0, 0, 0x7FFF0000),
]
WITHOUT_LANDLOCK = [sys.executable, __file__]

if __name__ == "__main__":
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_long
    program = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in STEPS))
    assert prctl(38, word(1), word(0), word(0), word(0)) == 0
    assert prctl(22, word(2), struct.pack("HP", len(STEPS), ctypes.addressof(program))) == 0
    os.execv(sys.argv[1], sys.argv[1:])
