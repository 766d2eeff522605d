"""`Config`: a generator's configuration as data, whatever its format. Nothing in it is run."""

import ast
import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any


class Config:
    """A value of any shape. Asking for what is not there gives an empty one, so no caller checks shapes."""

    def __init__(self, value: Any = None) -> None:
        self.value = value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __getitem__(self, key: str) -> "Config":
        """Keys ignore case. In a call, such as `defineConfig({...})`, they are those of its arguments."""
        return next((value for own, value in self.items() if own.lower() == key.lower()), Config())

    def __contains__(self, key: str) -> bool:
        return any(own.lower() == key.lower() for own, _ in self.items())

    def values(self) -> list["Config"]:
        return [value for _, value in self.items()]

    def items(self) -> Iterator[tuple[str, "Config"]]:
        if isinstance(self.value, dict):
            yield from ((str(key), Config(value)) for key, value in self.value.items())
        for argument in getattr(self.value, "arguments", ()):
            yield from Config(argument).items()

    def __iter__(self) -> Iterator["Config"]:
        """A list's items. Any other value is a list of one."""
        return map(Config, self.value if isinstance(self.value, list) else [self.value] if self.value else [])

    def text(self, default: str = "") -> str:
        return self.value if isinstance(self.value, str) else default

    def texts(self) -> list[str]:
        return [each.value for each in self if isinstance(each.value, str)]

    def flag(self, default: bool = False) -> bool:
        return {"true": True, "yes": True, "false": False, "no": False}.get(str(self.value).lower(), default)

    def plugin(self) -> tuple[str, "Config"]:
        """A plugin's name and options, in any of the ways in which tools write them."""
        name, *options = self.value if isinstance(self.value, list) and self.value else [self.value]
        if isinstance(name, dict):
            return next(self.items(), ("", Config()))
        return str(getattr(name, "name", name or "")), Config(options[0] if options else name)

    def named(self) -> dict[str, "Config"]:
        """A list or a mapping of plugins."""
        return dict(map(Config.plugin, self)) if isinstance(self.value, list) else dict(self.items())


@lru_cache(maxsize=64)
def parsed(text: str, suffix: str) -> Any:
    """YAML, TOML, JSON or Python. Raises ValueError if it is not valid."""
    import yaml

    try:
        if suffix == "toml":
            return tomllib.loads(text)
        if suffix == "json":
            return json.loads(text)
        if suffix == "py":
            return dict(_assignments(ast.parse(text)))
        return _yaml_value(yaml.compose(text, yaml.CBaseLoader), [4 * len(text)])
    except (yaml.YAMLError, SyntaxError, RecursionError) as error:
        raise ValueError(str(error)) from error


def _yaml_value(node: Any, room: list[int]) -> Any:
    """Nothing is run: a tag such as `!!python/name:x` is kept as text. `room` stops a bomb of aliases."""
    room[0] -= 1
    if node is None or room[0] < 0:
        return None
    is_code = "python/" in (node.tag or "")
    if node.id == "scalar":
        return node.tag if is_code else node.value
    if node.id == "sequence":
        items = [_yaml_value(each, room) for each in node.value]
        return items[-1] if node.tag == "!ENV" and len(items) > 1 else items  # its last item is its default
    entries = {str(key.value): _yaml_value(value, room) for key, value in node.value}
    merged = entries.pop("<<", None)
    return (merged if isinstance(merged, dict) else {}) | entries | ({"!": node.tag} if is_code else {})


def _assignments(module: ast.Module) -> Iterator[tuple[str, Any]]:
    for statement in module.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            yield statement.targets[0].id, None
            with suppress(ValueError, TypeError):
                yield statement.targets[0].id, ast.literal_eval(statement.value)
