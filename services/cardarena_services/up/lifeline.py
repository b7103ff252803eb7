"""Ties a service's life to the supervisor's, however that ends."""

import os
import signal
import threading

VARIABLE = "CARDARENA_LIFELINE"
"""If set, standard input is a pipe that only the supervisor holds open."""


def hold_lifeline() -> None:
    if not os.environ.pop(VARIABLE, None):
        return

    def end_with_supervisor() -> None:
        while os.read(0, 1024):
            pass
        os.killpg(os.getpgrp(), signal.SIGKILL)

    threading.Thread(target=end_with_supervisor, daemon=True).start()
