"""Which processes make up a local arena, and how they find each other."""

import errno
import os
import secrets
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

import ifaddr

from cardarena.errors import BadInput, CardarenaError
from cardarena.kit.sources import sources
from cardarena_services.runtime.settings import PREFIX, is_loopback
from cardarena_services.up.folder import DataFolder
from cardarena_services.up.supervisor import Service

_INTERNAL = ("engine", "matchmaking", "rating", "runner", "relay")
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}
"""With where such a server is found on this machine."""
_FOR_THE_RUNNER = (
    *("PATH", "HOME", "TMPDIR", "LANG", "LC_", "LD_LIBRARY_PATH", "PYTHON", "OPENBLAS_"),
    *(PREFIX + name for name in ("BOT_", "CODE_", "COMPILE", "DRAIN_", "LOG_", "RUNNER_")),
    *(PREFIX + name for name in ("GAMES", "LADDERS_FILE")),
)
"""How the names of its variables begin. It lives beside untrusted code, so it gets no others."""


@dataclass(frozen=True)
class Layout:
    services: list[Service]
    environment: dict[str, str]
    """What all the services share."""
    local_address: str

    def setting(self, name: str) -> str:
        return self.environment[PREFIX + name.upper()]


def lay_out(
    folder: DataFolder,
    host: str,
    port: int,
    grpc_port: int,
    ladders: Path | None,
    workers: int,
    *,
    trust_bots: bool = False,
) -> Layout:
    if trust_bots and not is_loopback(host):
        raise BadInput(f"--trust-bots would let others run code on this machine through {host}")
    with ExitStack() as held:
        port = _reserve(held, host, port, "--port")
        grpc_port = _reserve(held, host, grpc_port, "--grpc-port")
        inside = {name: f"127.0.0.1:{_reserve(held, '127.0.0.1', 0, '')}" for name in _INTERNAL}
    listen = f"[{host}]" if ":" in host else host
    local = _EVERY_INTERFACE.get(host, listen)
    public = _address_on_the_network(host) if host in _EVERY_INTERFACE else listen
    if ladders is None and folder.ladders_file.exists():
        ladders = folder.ladders_file
    defaults = {
        "log_format": "text",
        "log_level": "WARNING",
        "house_share": "0.03",
        "organiser_password": folder.organiser_password(),
        "public_url": f"http://{public}:{port}",
        "public_server": f"{public}:{grpc_port}",
    }
    fixed = {
        "database_url": folder.database_url,
        "broker_url": f"filesystem://{folder.broker}",
        "secret": secrets.token_hex(24),
        "runner_secret": secrets.token_hex(24),
        "relay_listen": inside.pop("relay"),
        "gateway_address": f"{local}:{grpc_port}",
        "drain_seconds": "0",
        "games": os.pathsep.join([*sources(), *[str(folder.games)] * folder.games.is_dir()]),
        **{f"{name}_address": address for name, address in inside.items()},
        **({"ladders_file": str(ladders.resolve())} if ladders else {}),
    }
    shared = {"OPENBLAS_NUM_THREADS": "1"} | _variables(defaults) | os.environ | _variables(fixed)
    listening = inside | {"gateway": f"{listen}:{grpc_port}", "web": f"{listen}:{port}"}
    hidden = [shared.get(f"{PREFIX}BOT_HIDDEN_PATHS"), folder.path, ladders and ladders.resolve()]
    runner = {
        "listen": listening.pop("runner"),
        "trust_bots": str(trust_bots),
        "bot_hidden_paths": os.pathsep.join(str(path) for path in hidden if path),
    }
    allowed = {name: value for name, value in shared.items() if name.startswith(_FOR_THE_RUNNER)}
    services = [
        Service(name, ["serve", name], shared | _variables({"listen": address}))
        for name, address in listening.items()
    ]
    services.append(Service("runner", ["serve", "runner"], allowed | _variables(runner)))
    services += [
        Service(f"{queue} worker", ["serve", "worker", "--queue", queue], shared)
        for queue in ["network", *["house"] * workers]
    ]
    return Layout(services, shared, local_address=f"{local}:{port}")


def _address_on_the_network(every_interface: str) -> str:
    """Not the machine's name, which often does not resolve, even on the machine itself."""
    addresses = (each.ip for card in ifaddr.get_adapters() for each in card.ips)
    own = (ip_address(each) for each in addresses if isinstance(each, str))
    shared = (str(each) for each in own if not (each.is_loopback or each.is_link_local))
    return next(shared, _EVERY_INTERFACE[every_interface])


def _variables(settings: dict[str, str]) -> dict[str, str]:
    return {PREFIX + name.upper(): value for name, value in settings.items()}


def _reserve(held: ExitStack, host: str, port: int, flag: str) -> int:
    """Holds the port until `held` closes. Port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = held.enter_context(socket.create_server((host, port), family=family))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CardarenaError(f"port {port} is in use: choose another with {flag}") from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise BadInput(f"cannot listen on {host}:{port}: {cause.lower()}") from None
    if port == 0:
        # A service takes seconds to start. For a minute after a connection that we close first,
        # the system gives the port only to a server that asks for it by number.
        with socket.socket(family) as caller:
            caller.connect(listener.getsockname())
            listener.accept()[0].close()
    chosen: int = listener.getsockname()[1]
    return chosen
