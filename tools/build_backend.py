"""Setuptools, with mypyc fetched for wheels alone, so that an editable install stays quick."""

import os

from setuptools import build_meta
from setuptools.build_meta import *  # noqa: F403


def get_requires_for_build_wheel(config_settings: dict[str, str] | None = None) -> list[str]:
    compiler = (
        [] if os.environ.get("CARDARENA_COMPILE") == "0" else ["mypy>=2.5,<3", "types-protobuf"]
    )
    return [*build_meta.get_requires_for_build_wheel(config_settings), *compiler]
