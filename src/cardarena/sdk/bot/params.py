"""A bot's parameters, as in `bot.py@depth=3,greed=0.5`."""

import re
from collections.abc import Mapping

from cardarena.errors import BadInput

Params = tuple[tuple[str, str], ...]
"""Sorted, with names in lower case, so that the same settings are equal however they were typed."""

VARIABLE_PREFIX = "CARDARENA_PARAM_"
_LONGEST_VALUE = 1000
_NAME = r"[^\W\d]\w{0,63}"


def split_params(argument: str) -> tuple[str, Params]:
    """What comes before the first `@NAME=`, and the parameters from there on."""
    if found := re.search(rf"@(?=\s*{_NAME}\s*=)", argument):
        return argument[: found.start()], read_params(argument[found.end() :])
    return argument, ()


def read_params(text: str) -> Params:
    """From "depth=3,greed=0.5". Only a comma before `NAME=` ends a value, so lists fit in one."""
    given: dict[str, str] = {}
    for setting in re.split(r",(?=\s*[\w-]+\s*=)", text.strip().removesuffix(",")):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise BadInput(f"a parameter is NAME=VALUE, not {setting!r}")
        if name.lower() in given:
            raise BadInput(f"the parameter {name} is given twice")
        given[name.lower()] = value
    return params_of(given)


def params_of(values: Mapping[str, object]) -> Params:
    texts = {
        name.lower(): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in values.items()
    }
    for name, text in texts.items():
        if not re.fullmatch(_NAME, name):
            raise BadInput(f"{name!r} cannot name a parameter: use letters, digits and underscores")
        if len(text) > _LONGEST_VALUE:
            raise BadInput(f"the parameter {name} is over {_LONGEST_VALUE:,} characters")
        if unseen := [each for each in text if not each.isprintable()]:
            raise BadInput(f"the parameter {name} holds the invisible {unseen[0]!a}: remove it")
    return tuple(sorted(texts.items()))


def as_variables(params: Params) -> dict[str, str]:
    return {VARIABLE_PREFIX + name.upper(): text for name, text in params}
