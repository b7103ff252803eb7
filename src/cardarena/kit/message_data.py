# Compiled with mypyc.
"""A protobuf message as JSON's data. Protobuf's own way costs ten times the rest of a turn."""

from typing import Any, Final

# As descriptors number them: int32, bool, string, uint32 and sint32, which JSON takes as they are.
_PLAIN_TYPES: Final = (5, 8, 9, 13, 17)
_MESSAGE_TYPE: Final = 11


class _Field:
    def __init__(self, field: Any) -> None:
        self.name: str = field.name
        self.repeated: bool = field.is_repeated
        self.optional: bool = field.has_presence
        self.nested: bool = field.type == _MESSAGE_TYPE


_fields_by_type: Final[dict[Any, list[_Field] | None]] = {}


def data_of(message: Any) -> Any:
    kind = type(message)
    if kind not in _fields_by_type:
        _fields_by_type[kind] = _plain_fields(message.DESCRIPTOR)
    fields = _fields_by_type[kind]
    if fields is None:
        from google.protobuf.json_format import MessageToDict

        spell: Any = MessageToDict  # Its type says dict, but a duration or a time is text.
        return spell(
            message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
    data: dict[str, Any] = {}
    for field in fields:
        if field.optional and not message.HasField(field.name):
            continue
        value = getattr(message, field.name)
        if field.repeated:
            value = [data_of(each) for each in value[:]] if field.nested else value[:]
        elif field.nested:
            value = data_of(value)
        data[field.name] = value
    return data


def _plain_fields(descriptor: Any) -> list[_Field] | None:
    """None if JSON spells any of them, or the message itself, in a way of its own."""
    for field in descriptor.fields:
        is_message = field.type == _MESSAGE_TYPE and not field.message_type.GetOptions().map_entry
        if not is_message and field.type not in _PLAIN_TYPES:
            return None
    if descriptor.full_name.startswith("google.protobuf."):
        return None
    return [_Field(field) for field in descriptor.fields]
