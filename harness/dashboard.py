"""Web alone, in this process."""

import socket
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from cardarena_services.runtime.settings import Settings
from cardarena_services.web.service import create_app
from harness.quick import not_quick
from harness.support import free_port, wait_until


@contextmanager
def serving(database, **settings):
    """Gives a client of it. No other service is running."""
    not_quick("starts Web")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        peers = ("engine", "matchmaking", "rating", "runner", "gateway")
        absent = {f"{peer}_address": f"127.0.0.1:{free_port()}" for peer in peers}
        app = create_app(Settings(**{"public_url": url} | absent | settings), database)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started, "the dashboard to start")
            with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
                client.url = url
                yield client
        finally:
            server.should_exit = True
            thread.join()
