from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from cardarena_services.runtime import peers
from cardarena_services.runtime.peers import is_serving
from harness.support import wait_until
from tests.operations.proxy import Names


def test_a_name_that_fails_gets_a_fresh_channel_and_one_that_works_keeps_its_own(monkeypatch):
    names, server = Names(), grpc.server(ThreadPoolExecutor(1))
    health_pb2_grpc.add_HealthServicer_to_server(health.HealthServicer(), server)
    address = f"engine.test:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    monkeypatch.setattr(peers, "_RESOLVER", f"dns://127.0.0.1:{names.socket.getsockname()[1]}/")
    with closing(names.socket):
        first = peers.channel_to(address)
        assert not is_serving(address)
        wait_until(lambda: peers.channel_to(address) is not first, "a fresh channel")
        names.replicas["engine"] = ["127.0.0.1"]
        wait_until(lambda: is_serving(address), "the service to be found")
        working = peers.channel_to(address)
        assert is_serving(address) and peers.channel_to(address) is working
    server.stop(0)
