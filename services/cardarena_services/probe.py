"""A container's health check, for the one service that runs beside it."""

import socket

from cardarena.errors import CardarenaError
from cardarena_services.runtime.peers import is_serving
from cardarena_services.runtime.settings import Settings, load_settings, split_address


def probe(service: str) -> None:
    settings = load_settings()
    host, port = split_address(settings.listen)
    host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    if service == "worker":
        healthy = _worker_beats(settings)
    elif service == "web":
        healthy = _accepts(host, port)
    else:
        healthy = is_serving(f"{host}:{port}")
    if not healthy:
        raise CardarenaError(f"{service} is not serving")


def _accepts(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=3).close()
    except OSError:
        return False
    return True


def _worker_beats(settings: Settings) -> bool:
    from cardarena_services.db.schema import open_database
    from cardarena_services.features.matches.queueing import live_workers

    with open_database(settings).reading() as session:
        return any(f"@{socket.gethostname()}:" in beat.name for beat in live_workers(session))
