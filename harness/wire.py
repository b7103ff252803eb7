"""A TCP relay on loopback whose connections a test can cut, delay or hold up."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue


class Wire:
    def __init__(self, target, source="127.0.0.1"):
        """The target sees its calls come from `source`, an address on loopback."""
        self.target, self._source = target, source
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.delay_seconds = 0.0
        """Each way."""
        self._sockets = []
        self._flowing = threading.Event()
        self._flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.cut()

    def cut(self):
        sockets, self._sockets = self._sockets, []
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def blip(self, seconds):
        """Nothing passes for that long, and neither end is told, as when Wi-Fi drops out."""
        self._flowing.clear()
        time.sleep(seconds)
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                host, port = self.target.split(":")
                try:
                    far = socket.create_connection(
                        (host, int(port)), source_address=(self._source, 0)
                    )
                except OSError:
                    near.close()
                    continue
                self._sockets += [near, far]
                for source, sink in ((near, far), (far, near)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._copy, args=(source, sink), daemon=True).start()

    def _copy(self, source, sink):
        under_way = SimpleQueue()
        threading.Thread(target=self._deliver, args=(under_way, sink), daemon=True).start()
        with suppress(OSError):
            while data := source.recv(65536):
                under_way.put((time.monotonic() + self.delay_seconds, data))
        under_way.put(None)

    def _deliver(self, under_way, sink):
        with suppress(OSError):
            for due_at, data in iter(under_way.get, None):
                time.sleep(max(0, due_at - time.monotonic()))
                self._flowing.wait()
                sink.sendall(data)
        self._flowing.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
