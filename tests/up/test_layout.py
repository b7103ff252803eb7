"""The ports that `cardarena up` chooses for its services."""

import socket

from cardarena_services.up.folder import DataFolder
from cardarena_services.up.layout import lay_out


def test_no_other_program_is_given_a_chosen_port_while_the_services_start(tmp_path):
    layout = lay_out(DataFolder(tmp_path), "127.0.0.1", 0, 0, None, 1)
    listening = [service.environment.get("CARDARENA_LISTEN") for service in layout.services]
    chosen = {int(address.rpartition(":")[2]) for address in listening if address}

    given = set()
    for _ in range(20_000):
        with socket.socket() as other:
            other.bind(("127.0.0.1", 0))
            given.add(other.getsockname()[1])

    assert chosen and not chosen & given
    for port in chosen:
        socket.create_server(("127.0.0.1", port)).close()
