"""Which runs of facts are bound under which prefix, as OCaml modules start, end and are opened."""

from typing import NamedTuple

Binding = tuple[int, str]


class _Frame(NamedTuple):
    name: str
    is_functor: bool
    outer_bindings: int
    exports: list[Binding]


class Modules:
    def __init__(self) -> None:
        self.bindings: list[Binding] = []
        self._frames: list[_Frame] = []
        self._exports: dict[str, list[Binding]] = {}

    @property
    def depth(self) -> int:
        return len(self._frames)

    def copy(self) -> "Modules":
        """Only between files, where no module is open."""
        other = Modules()
        other.bindings, other._exports = list(self.bindings), dict(self._exports)
        return other

    def bind(self, run: int) -> bool:
        """Bind a run's names, unless they are in a functor and so have no value yet."""
        if any(frame.is_functor for frame in self._frames):
            return False
        self._add([(run, "")], is_exported=True)
        return True

    def start(self, name: str, is_functor: bool) -> None:
        self._frames.append(_Frame(name, is_functor, len(self.bindings), []))

    def end(self) -> None:
        if self._frames:
            frame = self._frames.pop()
            del self.bindings[frame.outer_bindings :]
            self._define(frame.name, frame.exports)

    def open(self, path: str, is_exported: bool, alias: str) -> None:
        outer, _, inner = path.partition(".")
        inner += "." if inner else ""
        exports = self._exports.get(outer, ())
        members = [(run, prefix.removeprefix(inner)) for run, prefix in exports if prefix.startswith(inner)]
        if alias:
            self._define(alias, members)
        else:
            self._add(members, is_exported)

    def _define(self, name: str, members: list[Binding]) -> None:
        if name in self._exports and not self._frames:
            self.bindings[:] = [binding for binding in self.bindings if not binding[1].startswith(name + ".")]
        self._exports[name] = members
        self._add([(run, f"{name}.{prefix}") for run, prefix in members], is_exported=True)

    def _add(self, bindings: list[Binding], is_exported: bool) -> None:
        self.bindings += bindings
        if is_exported and self._frames:
            self._frames[-1].exports.extend(bindings)
