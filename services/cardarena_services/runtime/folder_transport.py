"""A Celery transport that keeps each message as a file, for an arena with no Redis.

Kombu's own lets a reader see a message, or its table of queues, half written.
"""

import json
import time
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual

from cardarena.files import write_text


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: object) -> None:
        file = self._folder / f"{time.time_ns()}-{uuid4().hex}.{queue}"
        write_text(file, json.dumps(message), durable=False)

    def _get(self, queue: str, timeout: object = None) -> Any:
        for file in sorted(self._folder.glob(f"*.{queue}")):
            try:
                text = file.read_text()
                # Of several readers, the one that removes it has it.
                file.unlink()
            except FileNotFoundError:
                continue
            # A machine that lost power can leave one empty. Its task will be sent again.
            if text:
                return json.loads(text)
        raise Empty

    @property
    def _folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1
