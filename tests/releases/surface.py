"""Prints a line for each command, flag, setting, route and field that this cardarena has."""

import re
from itertools import count

import typer
from fastapi.routing import iter_route_contexts

from cardarena.cli import build_app
from cardarena_services.db.database import Database
from cardarena_services.runtime.settings import Settings
from cardarena_services.web.service import create_app


def surface():
    app = create_app(Settings(), Database("sqlite:///never-opened.db"))
    return {
        *_command(typer.main.get_command(build_app()), "cardarena"),
        *(f"setting CARDARENA_{name.upper()}" for name in Settings.model_fields),
        *(
            f"{method} {_unnamed(route.path)}"
            for route in iter_route_contexts(app.routes)
            for method in route.methods or ()
            # Where a page's own forms are sent is its own business.
            if method == "GET" or route.path.startswith("/api/")
        ),
        *_api(app.openapi()),
    }


def _command(command, words):
    yield words
    positions = count(1)
    for parameter in command.params:
        flags = [flag for flag in parameter.opts + parameter.secondary_opts if flag[0] == "-"]
        choices = parameter.type_descriptor.choices or ()
        for name in flags or [f"argument {next(positions)}"]:
            yield f"{words} takes {name}"
            if not parameter.required:
                yield f"{words} does without {name}"
            yield from (f"{words} takes {name} {choice}" for choice in choices)
        if parameter.envvar:
            yield f"{words} reads {parameter.envvar}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(inner, f"{words} {name}")


def _api(document):
    def fields(schema, path, within=()):
        if (name := schema.get("$ref")) and name not in within:
            named = document["components"]["schemas"][name.rpartition("/")[2]]
            yield from fields(named, path, (*within, name))
        for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
            yield from fields(inner, path, within)
        for key, inner in schema.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from fields(inner, f"{path}.{key}", within)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {_unnamed(path)}"
            for parameter in operation.get("parameters", ()):
                if parameter["in"] != "path":
                    yield f"{route} takes {parameter['in']} {parameter['name']}"
            answers = operation["responses"].items()
            bodies = {f"gives {status} ": body for status, body in answers if status[0] == "2"}
            for verb, body in (bodies | {"takes ": operation.get("requestBody", {})}).items():
                for content in body.get("content", {}).values():
                    yield from fields(content.get("schema", {}), f"{route} {verb}")


def _unnamed(path):
    return re.sub(r"\{[^}]*\}", "{}", path)


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
