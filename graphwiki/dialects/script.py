"""The values in a JavaScript or TypeScript configuration, read by a parser and never run.

Literals, constants, spreads and functions that only return a value are followed. Anything else is None.
"""

import json
import posixpath
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

_MOST_STEPS = 50_000
_DEEPEST = 60
_WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "await_expression",
    "non_null_expression",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_ESCAPES = {"\\n": "\n", "\\t": "\t"}


@dataclass(frozen=True)
class Call:
    """A call to a function that the file does not define, such as `defineConfig({...})`."""

    name: str
    arguments: list[Any]


@cache
def _language() -> Language:
    return Language(tree_sitter_typescript.language_tsx())


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def _children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


class Script:
    def __init__(self, source: str, imported: Callable[[str, str], Any]) -> None:
        """`imported` gives what another file exports under a name."""
        self._imported = imported
        self._definitions: dict[str, Node | tuple[str, str]] = {}
        self._steps = 0
        program = Parser(_language()).parse(source.encode()).root_node
        self.is_valid = not program.has_error
        for statement in program.named_children:
            self._define(statement)

    def export(self, name: str = "default") -> Any:
        return self._named(name, 0)

    def _define(self, node: Node) -> None:
        field, known = node.child_by_field_name, self._definitions
        if node.type == "export_statement":
            if inner := field("declaration"):
                self._define(inner)
            if (value := field("value") or inner) and any(child.type == "default" for child in node.children):
                known["default"] = value
        elif node.type in ("lexical_declaration", "variable_declaration"):
            for each in _children(node):
                if value := each.child_by_field_name("value"):
                    known[_text(each.child_by_field_name("name"))] = value
        elif node.type == "function_declaration":
            known[_text(field("name"))] = node
        elif node.type == "expression_statement":
            for each in _children(node):
                if _text(each.child_by_field_name("left")) == "module.exports" and (
                    value := each.child_by_field_name("right")
                ):
                    known["default"] = value
        elif node.type == "import_statement" and (file := _text(field("source"))[1:-1]).startswith("."):
            for clause in (each for child in _children(node)[:-1] for each in _children(child)):
                if clause.type == "identifier":
                    known[_text(clause)] = (file, "default")
                for name in _children(clause) if clause.type == "named_imports" else ():
                    known[_text(_children(name)[-1])] = (file, _text(_children(name)[0]))

    def _named(self, name: str, depth: int) -> Any:
        found = self._definitions.get(name)
        if isinstance(found, tuple):
            return self._imported(*found)
        return "." if name == "__dirname" else self._value(found, depth)

    def _value(self, node: Node | None, depth: int) -> Any:
        self._steps += 1
        if node is None or depth > _DEEPEST or self._steps > _MOST_STEPS:
            return None
        kind, field, depth = node.type, node.child_by_field_name, depth + 1
        if kind in ("string", "template_string"):
            parts = [self._piece(child, depth) for child in node.named_children]
            return "".join(parts) if all(isinstance(part, str) for part in parts) else None
        if kind in ("true", "false", "number"):
            with suppress(ValueError):
                return json.loads(_text(node))
        if kind in ("identifier", "shorthand_property_identifier"):
            return self._named(_text(node), depth)
        if kind in ("array", "object"):
            return (self._array if kind == "array" else self._object)(node, depth)
        if kind in _WRAPPERS or kind == "return_statement":
            return self._value(next(iter(_children(node)), None), depth)
        if kind in _FUNCTIONS:
            return self._value(field("body"), depth)
        if kind == "statement_block":
            for statement in _children(node):
                self._define(statement)
            return self._value(
                next((each for each in _children(node) if each.type == "return_statement"), None), depth
            )
        if kind == "member_expression" and isinstance(owner := self._value(field("object"), depth), dict):
            return owner.get(_text(field("property")))
        if kind == "call_expression":
            return self._call(node, depth)
        if kind in ("binary_expression", "ternary_expression"):
            return self._choice(node, depth)
        return None

    def _piece(self, node: Node, depth: int) -> Any:
        if node.type == "template_substitution":
            return self._value(next(iter(_children(node)), None), depth)
        return _ESCAPES.get(_text(node), _text(node)[1:]) if node.type == "escape_sequence" else _text(node)

    def _array(self, node: Node, depth: int) -> list[Any]:
        items = []
        for child in _children(node):
            is_spread = child.type == "spread_element"
            value = self._value(_children(child)[0] if is_spread else child, depth)
            items += value if is_spread and isinstance(value, list) else [value]
        return items

    def _object(self, node: Node, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for child in _children(node):
            key = child.child_by_field_name("key") or child.child_by_field_name("name") or child
            if child.type == "spread_element":
                spread = self._value(_children(child)[0], depth)
                entries |= spread if isinstance(spread, dict) else {}
            else:
                entries[_text(key).strip("'\"")] = self._value(
                    child.child_by_field_name("value") or child, depth
                )
        return entries

    def _call(self, node: Node, depth: int) -> Any:
        function = node.child_by_field_name("function")
        name = _text(function)
        arguments = [self._value(each, depth) for each in _children(node.child_by_field_name("arguments"))]
        if name in ("path.resolve", "path.join", "resolve", "join", "require.resolve"):
            return (
                posixpath.join(*arguments)
                if arguments and all(isinstance(each, str) for each in arguments)
                else None
            )
        if name == "require" and arguments and isinstance(arguments[0], str):
            return self._imported(arguments[0], "default") if arguments[0].startswith(".") else arguments[0]
        is_own = function is not None and (function.type == "call_expression" or name in self._definitions)
        own = self._value(function, depth) if is_own else None
        if isinstance(own, Call):  # as in nextra(options)(config)
            return Call(own.name, [*arguments, *own.arguments])
        return own if own is not None and not arguments else Call(name, arguments)

    def _choice(self, node: Node, depth: int) -> Any:
        """Where the environment decides between two values, the one that is written out is taken."""
        field = node.child_by_field_name
        first, second = (
            self._value(field(one) or field(other), depth)
            for one, other in (("left", "consequence"), ("right", "alternative"))
        )
        if _text(field("operator")) == "+":
            return first + second if isinstance(first, str) and isinstance(second, str) else None
        return first if first is not None and _text(field("operator")) != "&&" else second
