"""What a process is using, as Linux tells it from outside."""

import os
import time
from contextlib import suppress
from pathlib import Path

_SMALLEST_FILE_BYTES = 64 * 1024
"""What any file or folder counts for at least, which caps their number too."""
_DELETED = " (deleted)"
KERNEL_COUNTERS = Path("/proc/vmstat")


def cpu_seconds(pid: int) -> float:
    """Of all its threads. Raises OSError once the process has been waited for."""
    return time.clock_gettime(~pid << 3 | 2)


def usage_of(pid: int) -> tuple[int, int, bool]:
    """Its bytes of memory, its threads, and whether the main one has ended."""
    # The name before these fields is the bot's to choose.
    fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    status = Path(f"/proc/{pid}/status").read_bytes().splitlines()
    held = (b"RssAnon:", b"RssShmem:", b"VmSwap:", b"VmPTE:")
    kilobytes = sum(int(line.split()[1]) for line in status if line.startswith(held))
    return kilobytes * 1024, int(fields[17]), fields[0] == b"Z"


def out_of_memory_kills() -> int:
    """How many processes the kernel has ended for want of memory, in any container."""
    with suppress(OSError):
        for line in KERNEL_COUNTERS.read_text().splitlines():
            if line.startswith("oom_kill "):
                return int(line.split()[1])
    return 0


def scratch_is_over(pid: int, scratch: Path, limit_bytes: int) -> bool:
    """Deleted files count while the process holds them, and what cannot be measured is over."""
    total = sum(_deleted_files(pid, scratch, limit_bytes).values())
    folders = [str(scratch)]
    try:
        while folders and total <= limit_bytes:
            folder = folders.pop()
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
                for entry in found:
                    with suppress(FileNotFoundError):
                        total += max(entry.stat().st_size, _SMALLEST_FILE_BYTES)
                    if entry.is_dir():
                        folders.append(entry.path)
    except OSError:
        return True
    return total > limit_bytes


def _deleted_files(pid: int, scratch: Path, largest_bytes: int) -> dict[int, int]:
    """Sizes by inode. One that is mapped but not open cannot be measured, so counts in full."""
    sizes = {}
    # A process that is ending stops showing these.
    with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
        maps = os.fsdecode(Path(f"/proc/{pid}/maps").read_bytes())
        for line in maps.split("\n") if _DELETED in maps else ():
            if line.endswith(_DELETED) and str(scratch) in line:
                sizes[int(line.split()[4])] = largest_bytes
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                found = descriptor.stat()
                if found.st_nlink == 0:
                    sizes[found.st_ino] = found.st_size
    return sizes
