"""A Python bot's constants, and putting parameters in their place."""

import ast
import json
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from symtable import symtable
from types import CodeType, ModuleType

from cardarena.errors import BadInput, unknown
from cardarena.sdk.bot import MODEL_BOT
from cardarena.sdk.bot.params import Params

_HOOK = "__cardarena_param__"
_TRUTHS = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "off", "no", "0"), False)
_NOT_LITERAL = (ValueError, TypeError, SyntaxError, RecursionError)


def constants_of(file: Path) -> dict[str, object]:
    """Each with its value, or `...` where only running the file would tell.

    A constant is assigned at the top level, and is in capitals or is given a literal.
    """
    try:
        return _constants_in(ast.parse(file.read_bytes(), file.name))
    except (SyntaxError, ValueError, OSError) as error:
        raise BadInput(f"{file.name} failed to import: {type(error).__name__}: {error}") from None


def check_params(file: Path, params: Params) -> None:
    """Refuses, without running the file, what loading it would."""
    constants = constants_of(file)
    for name, text in _by_constant(constants, params, file).items():
        _value(name, constants[name], text)


def code_with_params(module: ModuleType, file: Path, params: Params) -> CodeType:
    """Each constant is replaced as it is assigned, so that what is worked out from it follows."""
    tree = ast.parse(file.read_bytes(), str(file))
    texts = _by_constant(_constants_in(tree), params, file)
    if file == MODEL_BOT:  # It sends its server those that are none of its constants.
        others = {name: _as_data(text) for name, text in params if name.upper() not in texts}
        vars(module)["other_params"] = others
    setattr(module, _HOOK, lambda name, default: _value(name, default, texts[name]))
    for block, statement in list(_top_level(tree.body)):
        for name in texts.keys() & dict(_assigned(statement)).keys():
            (replacement,) = ast.parse(f"{name} = {_HOOK}({name!r}, {name})").body
            for node in ast.walk(replacement):
                ast.copy_location(node, statement)
            block.insert(block.index(statement) + 1, replacement)
    return compile(tree, str(file), "exec", dont_inherit=True)


def _by_constant(constants: Iterable[str], params: Params, file: Path) -> dict[str, str]:
    # Where a file has both `depth` and `DEPTH`, the one in capitals is meant.
    names = {name.lower(): name for name in sorted(constants, key=str.isupper)}
    for name, _ in params:
        if name not in names and file != MODEL_BOT:
            raise unknown(f"{file.name} parameter", name, names.values())
    return {names[name]: text for name, text in params if name in names}


def _as_data(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return _value("", None, text)


def _constants_in(tree: ast.Module) -> dict[str, object]:
    assigned = (pair for _, statement in _top_level(tree.body) for pair in _assigned(statement))
    own = ((name, value) for name, value in assigned if not name.startswith("__"))
    return {name: value for name, value in own if name.isupper() or value is not ...}


def _top_level(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt]]:
    for statement in block:
        yield block, statement
        if isinstance(statement, ast.If | ast.Try | ast.With) and not runs_as_script(statement):
            for part in (statement, *getattr(statement, "handlers", ())):
                for inner in ("body", "orelse", "finalbody"):
                    yield from _top_level(getattr(part, inner, []))


def runs_as_script(node: ast.AST) -> bool:
    """Whether it is `if __name__ == "__main__":`, which a bot's loading passes over."""
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def names_set_as_script(file: Path) -> set[str]:
    """Those that `python FILE` sets under `if __name__ == "__main__":`."""
    with suppress(SyntaxError, ValueError, OSError):
        guarded = filter(runs_as_script, ast.parse(file.read_bytes()).body)
        table = symtable("\n".join(map(ast.unparse, guarded)), file.name, "exec")
        bound = (each for each in table.get_symbols() if each.is_assigned() or each.is_imported())
        return {each.get_name() for each in bound}
    return set()


def _assigned(statement: ast.stmt) -> Iterator[tuple[str, object]]:
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        value: object = ...
        with suppress(*_NOT_LITERAL):
            value = ast.literal_eval(statement.value)
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        for target in targets:
            yield from _unpacked(target, value)


def _unpacked(target: ast.expr, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple | ast.List):
        values = value if isinstance(value, tuple | list) else ()
        for at, part in enumerate(target.elts):
            yield from _unpacked(part, values[at] if len(values) == len(target.elts) else ...)


def _value(name: str, default: object, text: str) -> object:
    """The text, as the kind of thing that the constant is."""
    if isinstance(default, str | Path):
        return text if isinstance(default, str) else Path(text)
    if isinstance(default, bool):
        if text.lower() not in _TRUTHS:
            raise BadInput(f"the parameter {name} is true or false, not {text!r}")
        return _TRUTHS[text.lower()]
    if isinstance(default, int | float):
        return _number(name, text, whole=isinstance(default, int))
    try:
        value = ast.literal_eval(text)
    except _NOT_LITERAL:
        value = _TRUTHS.get(text.lower(), text)
    if default is None or default is ... or isinstance(value, type(default)):
        return value
    if isinstance(default, tuple | list | set) and isinstance(value, tuple | list):
        return type(default)(value)
    raise BadInput(f"the parameter {name} is a {type(default).__name__}, which {text!r} is not")


def _number(name: str, text: str, *, whole: bool) -> float:
    """A fraction may replace a whole number, as people write `GREED = 1` for 1.0."""
    with suppress(ValueError):
        if whole and text.lstrip("+-").isdecimal():
            return int(text)
        if not math.isnan(number := float(text)):
            return int(number) if whole and number.is_integer() else number
    raise BadInput(f"the parameter {name} is a number, not {text!r}")
