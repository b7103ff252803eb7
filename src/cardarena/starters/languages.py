"""The languages that have a starter, and how each spells a view's types."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardarena.starters.shapes import Shape


@dataclass(frozen=True)
class Language:
    title: str
    main: str
    """The file that an author edits."""
    needs: str = ""
    types: Mapping[str, str] = field(default_factory=dict)
    """By kind. Those for "list" and "optional" have a place for another."""
    boxed: Mapping[str, str] = field(default_factory=dict)
    """What stands for a type inside one of those two."""
    reserved: str = ""
    """Words that cannot name a field."""

    def type_of(self, shape: Shape) -> str:
        if shape.item:
            spelt = self._around("list", self.type_of(shape.item))
        else:
            spelt = self.record_name(shape) if shape.kind == "record" else self.types[shape.kind]
        return self._around("optional", spelt) if shape.optional else spelt

    def record_name(self, shape: Shape) -> str:
        return f"{shape.name}View" if shape.name in _TAKEN_TYPES else shape.name

    def field_name(self, key: str) -> str:
        return f"{key}_" if key in self.reserved.split() else key

    def _around(self, outer: str, inner: str) -> str:
        return self.types[outer].format(self.boxed.get(inner, inner))


_TAKEN_TYPES = (
    "Arena",
    "Bot",
    "Json",
    "List",
    "Map",
    "Object",
    "Option",
    "Range",
    "String",
    "Turn",
)
_KINDS = ("text", "whole", "number", "truth", "any", "list", "optional")


def _types(*spellings: str) -> dict[str, str]:
    return dict(zip(_KINDS, spellings, strict=True))


LANGUAGES = {
    "python": Language("Python", "bot.py"),
    "javascript": Language(
        "JavaScript",
        "bot.js",
        "Node",
        _types("string", "number", "number", "boolean", "any", "Array<{}>", "?{}"),
    ),
    "java": Language(
        "Java",
        "Bot.java",
        "a JDK, version 17 or later",
        _types("String", "long", "double", "boolean", "Object", "List<{}>", "{}"),
        boxed={"long": "Long", "double": "Double", "boolean": "Boolean"},
        reserved="""abstract assert boolean break byte case catch char class clone const continue
        default do double else enum extends false final finalize finally float for getClass goto
        hashCode if implements import instanceof int interface long native new notify notifyAll
        null package private protected public return short static strictfp super switch
        synchronized this throw throws toString transient true try void volatile wait while""",
    ),
    "cpp": Language(
        "C++",
        "bot.cpp",
        "a C++ compiler, or `pip install ziglang`",
        _types(
            "std::string",
            "long long",
            "double",
            "bool",
            "Json",
            "std::vector<{}>",
            "std::optional<{}>",
        ),
        reserved="""alignas alignof and asm auto bool break case catch char class concept const
        constexpr continue decltype default delete do double else enum errno explicit export extern
        false float for friend goto if inline int long mutable namespace new noexcept not nullptr
        operator or private protected public register requires return short signed sizeof static
        stderr stdin stdout struct switch template this throw true try typedef typeid typename
        union unsigned using virtual void volatile while xor""",
    ),
    "rust": Language(
        "Rust",
        "src/main.rs",
        "Cargo",
        _types("String", "i64", "f64", "bool", "Json", "Vec<{}>", "Option<{}>"),
        reserved="""abstract as async await become box break const continue crate do dyn else enum
        extern false final fn for gen if impl in let loop macro match mod move mut override priv
        pub ref return self static struct super trait true try type typeof unsafe unsized use
        virtual where while yield""",
    ),
}

OTHER_NAMES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "rs": "rust"}
