"""A generator's configuration as data. Nothing in it is run."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from graphwiki.dialects.dialect import read_config
from graphwiki.errors import BadRequestError


def load_config(file: Path, hides_with: tuple[str, ...]) -> dict[str, Any]:
    """A YAML, TOML or JSON file's settings. Those of an invalid one are taken as not given.

    Raises:
        BadRequestError: It is invalid, and has one of the keys by which the generator hides pages.
    """
    import yaml

    text = read_config(file)
    try:
        if file.suffix in (".toml", ".json"):
            settings = tomllib.loads(text) if file.suffix == ".toml" else json.loads(text)
        else:
            settings = yaml.load(text, yaml.CBaseLoader)  # which reads tags such as !ENV as plain values
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        if any(key in text.lower() for key in hides_with):
            cause = " ".join(str(error).split())
            raise BadRequestError(
                f"{file} is not valid, so the pages that it hides are not known: {cause}."
            ) from error
        return {}
    return settings if isinstance(settings, dict) else {}


def strings(value: object) -> list[str]:
    """A setting that is one text or a list of them."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def checked_regexes(file: Path, value: object) -> tuple[str, ...]:
    """Raises BadRequestError if one is not understood."""
    for regex in strings(value):
        try:
            re.compile(f"(?:{regex})")
        except re.error as error:
            raise BadRequestError(
                f"{file} hides pages by {regex!r}, which is not understood: {error}."
            ) from error
    return tuple(strings(value))
