"""What the arena does, a package for each feature. Each holds its tables, queries and rules."""

from importlib import import_module
from pkgutil import iter_modules

from sqlmodel import MetaData, SQLModel


def all_tables() -> MetaData:
    """After changing one, add a migration: see docs/architecture.md."""
    for feature in iter_modules(__path__):
        if feature.ispkg:
            import_module(f"{__name__}.{feature.name}.models")
    return SQLModel.metadata
