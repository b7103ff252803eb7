from random import Random

import pytest
from google.protobuf.json_format import MessageToDict

import cardarena
from cardarena.kit.views import as_json
from cardarena.match.spec import clock_of, spec_of
from cardarena.v1.play_pb2 import MatchStart


def protobufs_own(message):
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


@pytest.mark.parametrize("name", cardarena.game_names())
def test_views_events_and_scenes_come_out_as_protobuf_itself_gives_them(name):
    state, rng = cardarena.load(name).new(1), Random(1)
    for _ in range(60):
        for message in (state.view(0), state.scene(0), *state.events(0)[-3:]):
            assert as_json(message) == protobufs_own(message)
        if not state.over:
            state.apply(rng.choice(state.legal()))


def test_so_do_maps_durations_bytes_and_long_numbers():
    game = spec_of(cardarena.load("kadi"))
    start = MatchStart(game=game, clock=clock_of(), seed=2**40, view_descriptors=b"\xff")
    for message in (start, start.clock, start.game):
        assert as_json(message) == protobufs_own(message)
