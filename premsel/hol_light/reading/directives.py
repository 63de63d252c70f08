"""The phrases that shape a scope: loading files, and modules."""

import re
from typing import NamedTuple

from premsel.hol_light.reading.lexer import NAME, STRING

_MODULE_PATH = rf"{NAME}(?:\.{NAME})*"
_LOAD = re.compile(r'(needs|loadt|loads|#\s*use)[\s(]*("+)[\s);]*')
_MODULE_START = re.compile(rf"module\s+({NAME})\s*(\()?.*struct", re.S)
_OPEN = re.compile(rf"(open|include)\s+({_MODULE_PATH})[\s;]*")
_ALIAS = re.compile(rf"module\s+({NAME})\s*=\s*({_MODULE_PATH})[\s;]*")


class Load(NamedTuple):
    command: str
    file: str


class ExtendLoadPath(NamedTuple):
    folders: tuple[str, ...]


class ModuleStart(NamedTuple):
    name: str
    is_functor: bool


class ModuleEnd(NamedTuple):
    pass


class Open(NamedTuple):
    """`open M`, `include M`, or `module Alias = M`."""

    module: str
    is_exported: bool
    alias: str = ""


Directive = Load | ExtendLoadPath | ModuleStart | ModuleEnd | Open


def directive(source: str, code: str) -> Directive | None:
    if match := _LOAD.fullmatch(code):
        return Load(match[1], _unescaped(source[match.start(2) : match.end(2)]))
    if re.match(r"load_path\s*:=", code) and "^" not in code and "concat" not in code:
        return ExtendLoadPath(tuple(map(_unescaped, re.findall(STRING, source))))
    if match := _MODULE_START.fullmatch(code):
        return ModuleStart(match[1], bool(match[2]))
    if re.match(r"end\b(?!')", code):
        return ModuleEnd()
    if match := _OPEN.fullmatch(code):
        return Open(match[2], match[1] == "include")
    if match := _ALIAS.fullmatch(code):
        return Open(match[2], True, match[1])
    return None


def _unescaped(literal: str) -> str:
    return re.sub(r"\\(.)", r"\1", literal[1:-1])
