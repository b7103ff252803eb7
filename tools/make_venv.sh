#!/bin/sh
# Makes .venv with the first Python that is new enough. Set PYTHON to choose one.
for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    "$python" -m venv .venv && exit 0
    rm -rf .venv
    echo "$python cannot make environments. On Debian or Ubuntu: sudo apt-get install python3-venv" >&2
    exit 1
done
cat >&2 <<'END'
cardarena needs Python 3.11 or newer, and found none. To get one:
  macOS           brew install python@3.13
  Debian, Ubuntu  sudo apt-get install python3 python3-venv
  anywhere        https://www.python.org/downloads/
END
exit 1
