"""Protobuf messages on a pipe, each after its length."""

from google.protobuf.message import Message

HEADER_BYTES = 4


def frame(message: Message) -> bytes:
    body = message.SerializeToString()
    return len(body).to_bytes(HEADER_BYTES) + body


def frame_length(header: bytes | bytearray) -> int:
    return int.from_bytes(header[:HEADER_BYTES])
