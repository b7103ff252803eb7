"""Caddy, running the deployment's own Caddyfile in front of a Stack. Only addresses change."""

import os
import socket
import struct
import subprocess
import threading
from contextlib import suppress

import httpx

from harness.programs import program
from harness.support import ROOT, free_port, wait_until

CADDYFILE = ROOT / "deploy" / "proxy" / "Caddyfile"
PROBED = "CARDARENA_PROXY_ADDRESS"


class Names:
    """Answers DNS queries as compose does, with an address for each replica."""

    def __init__(self):
        self.replicas = {"gateway": ["127.0.0.1"], "web": ["127.0.0.1"]}
        self.told = set()
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with suppress(OSError):
            while True:
                query, asker = self.socket.recvfrom(512)
                question = query[12 : query.index(0, 12) + 5]
                addresses = self.replicas.get(question[1 : 1 + question[0]].decode(), [])
                addresses = addresses if question[-4:-2] == b"\0\1" else []  # Only type A.
                self.told.update(addresses)
                header = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
                a_record = struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4)
                answers = b"".join(a_record + socket.inet_aton(each) for each in addresses)
                self.socket.sendto(header + question + answers, asker)


class Proxy:
    def __init__(self, arena, folder, tls, *, probed=False):
        self.folder, self._tls = folder, tls
        self.names = Names()
        self.http_port, self.https_port, self._health_port = (free_port() for _ in range(3))
        if probed:
            self._health_port = int(arena.environment("engine")[PROBED].rpartition(":")[2])
        self.authority = folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"
        dns_port = self.names.socket.getsockname()[1]
        text = CADDYFILE.read_text()
        for theirs, ours in {
            "8080": self.http_port,
            "8443": self.https_port,
            "8081": self._health_port,
            "gateway 50051": f"gateway {arena.server.rpartition(':')[2]}",
            "web 8000": f"web {arena.url.rpartition(':')[2]}",
            "versions ipv4": f"versions ipv4\nresolvers udp/127.0.0.1:{dns_port}",
            "admin off": "admin off\ndefault_bind 127.0.0.1",
            "/etc/caddy": folder,
        }.items():
            assert theirs in text
            # Marked, so that no later replacement can match inside a port given here.
            text = text.replace(theirs, "\0".join(str(ours)))
        (folder / "Caddyfile").write_text(text.replace("\0", ""))

    def __enter__(self):
        state = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "HOME"], str(self.folder))
        log = self.folder / "caddy.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [program("caddy"), "run", "--config", self.folder / "Caddyfile"],
                env={"PATH": os.defpath, "PROXY_TLS": self._tls, "PROXY_HOST": "localhost"} | state,
                stderr=output,
            )

        def ready():
            assert self._process.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                healthy = httpx.get(f"http://127.0.0.1:{self._health_port}", trust_env=False)
                certified = self._tls != "private-ca" or "certificate obtained" in log.read_text()
                return healthy.is_success and certified

        wait_until(ready, "the proxy to serve")
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self.names.socket.close()
