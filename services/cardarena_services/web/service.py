"""Runs the web server."""

import math
import signal
import socket

import uvicorn

from cardarena.errors import CardarenaError
from cardarena_services.db.schema import open_database
from cardarena_services.runtime.settings import Settings, split_address
from cardarena_services.web.app import create_app


def serve(settings: Settings) -> None:
    settings.strong_secret()
    if settings.organiser_password:
        settings.strong_secret("organiser_password")
    app = create_app(settings, open_database(settings))
    host, port = split_address(settings.listen)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError:
        raise CardarenaError(f"cannot listen on {settings.listen}: is the port in use?") from None
    # Accepted sockets inherit this. Without it a response in two writes waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
    )
    server = uvicorn.Server(config)
    # Once it has drained, uvicorn raises the signal again, which would be our exit status.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    with app.state.arena.quotas.renewing():
        server.run([listener])
