"""Where the wiki is, and its `graphwiki.toml`."""

import logging
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any, Literal

import msgspec
from msgspec import Struct

from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.files import decoded, named_folder, read_bytes, real_path
from graphwiki.languages import STEMMED
from graphwiki.model import is_under, joined
from graphwiki.suggest import nearest
from graphwiki.text import one_line, printable

SETTINGS_FILE = "graphwiki.toml"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
LANGUAGES = STEMMED | {"ja": "japanese", "ko": "korean", "zh": "chinese", "none": "none"}
_OWN_VARIABLE = re.compile(r"(?m)^[ \t]*+(?:export )?(WIKI_PATH|DEBUG|GRAPHWIKI_\w++)[ \t]*+=")


class LintSettings(Struct, frozen=True):
    select: tuple[str, ...] = ()
    levels: dict[str, Literal["error", "warning", "note", "off"]] = {}
    ignore: dict[str, tuple[str, ...]] = {}
    """Path patterns by rule name, or under "all"."""
    ignore_targets: tuple[str, ...] = ()
    """Patterns of link destinations, as written, that are never reported."""


class Settings(Struct, frozen=True):
    name: str = ""
    instructions: str = ""
    base_url: str = ""
    dialect: str = ""
    language: str = ""
    exclude: tuple[str, ...] = ()
    sources: str = "raw"
    serve_unpublished: bool = False
    glossary: str | tuple[str, ...] = ()
    synonyms: dict[str, str | tuple[str, ...]] = {}
    lint: LintSettings = LintSettings()

    @property
    def glossaries(self) -> tuple[str, ...]:
        return tuple(joined("", path.replace("\\", "/")) for path in as_tuple(self.glossary))


def as_tuple(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def load_settings(root: Path, overrides: Mapping[str, Any]) -> Settings:
    """The wiki's own settings, under those that the caller gave.

    Raises:
        BadRequestError: The file or a value is not valid.
    """
    given = {key: value for key, value in overrides.items() if value is not None}
    written = _read_settings_file(root)
    _refuse_misplaced_settings(written)
    values = {**written, **given}
    _refuse_unknown_keys(values, Settings)
    if isinstance(values.get("lint"), dict):
        _refuse_unknown_keys(values["lint"], LintSettings)
    try:
        settings = msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise BadRequestError(f"Bad setting in {SETTINGS_FILE} or the arguments: {error}.") from error
    language = settings.language.lower()
    language = LANGUAGES.get(language.partition("-")[0], language)
    if language and language not in LANGUAGES.values():
        raise BadRequestError(f"Unknown language {language!r}. Known: {', '.join(LANGUAGES.values())}.")
    return msgspec.structs.replace(
        settings,
        name=settings.name or one_line(printable(folder_name(root))),
        language=language,
        sources=_checked_sources(settings.sources),
        base_url=checked_base_url(settings.base_url),
    )


def _checked_sources(written: str) -> str:
    path = joined("", written.replace("\\", "/"))
    if is_under(path, "..") or re.match(r"[/\\~]|[A-Za-z]:", written):
        raise BadRequestError(
            f"The sources setting must name a folder inside the wiki, not {written!r}. "
            "For one outside it, remove the setting and pass --sources."
        )
    return path


def folder_name(root: PurePath) -> str:
    """The top of a drive or a share has no name of its own."""
    return root.name or root.drive.rpartition("\\")[2] or str(root)


def checked_base_url(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise BadRequestError(f"The base URL must look like https://host/path, not {url!r}.")
    return url.rstrip("/")


def line_in_settings(root: Path, value: str) -> int:
    """Where a value is written in the settings file. The first line if it was given otherwise."""
    text = _read_text(root / SETTINGS_FILE) if os.path.isfile(root / SETTINGS_FILE) else ""
    return text.count("\n", 0, max(text.replace("\\\\", "\\").find(value), 0)) + 1


def _read_settings_file(root: Path) -> dict[str, Any]:
    file = root / SETTINGS_FILE
    if not os.path.lexists(file):
        return {}
    text = _read_text(file)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        written = text.split("\n")[int(line[1]) - 1] if line else text.rstrip().rpartition("\n")[2]
        raise BadRequestError(f"{file} is not valid TOML: {error}, in {written[:80]!r}.") from error


def _read_text(file: Path) -> str:
    try:
        text, bad_line, _ = decoded(read_bytes(file))
    except (UnreadableError, FileNotFoundError) as error:
        raise BadRequestError(f"Cannot read {file}. {error}") from error
    if bad_line:
        raise BadRequestError(f"{file} is not UTF-8, on line {bad_line}. Save it as UTF-8.")
    return text


def _refuse_misplaced_settings(table: Mapping[str, Any], header: str = "") -> None:
    """In TOML, a line added at the end of the file belongs to the last table, where it would do nothing."""
    for key, value in table.items():
        if header and key in Settings.__struct_fields__:
            advice = f' To mean the word, write "{key.title()}".' if header == "synonyms" else ""
            raise BadRequestError(
                f"In {SETTINGS_FILE}, the setting {key!r} stands under [{header}], which makes it part of "
                f"that table. Move it above the first [table].{advice}"
            )
        if isinstance(value, dict) and header.count(".") < 2:
            _refuse_misplaced_settings(value, f"{header}.{key}".lstrip("."))


def _refuse_unknown_keys(values: Mapping[str, Any], shape: type[Struct]) -> None:
    known = shape.__struct_fields__
    for key in values:
        if key not in known:
            raise BadRequestError(f"Unknown setting {key!r}. Known: {', '.join(known)}.", nearest(key, known))


def load_dotenv() -> None:
    """Let `.env` in the working directory supply graphwiki's variables. It may be another project's."""
    try:
        text = decoded(read_bytes(".env")).text if os.path.isfile(".env") else ""
    except (UnreadableError, FileNotFoundError):
        return
    if own_lines := _OWN_VARIABLE.findall(text):
        from io import StringIO

        from dotenv import dotenv_values

        # The other lines may define what these refer to, but their faults are not worth a warning.
        logging.getLogger("dotenv.main").disabled = True
        values = dotenv_values(stream=StringIO(text))
        for name in own_lines:
            if value := values.get(name):
                os.environ.setdefault(name, value)


def variable(name: str) -> str:
    """An environment variable that holds a path.

    Raises:
        BadRequestError: `.env` has spoilt it.
    """
    value = os.environ.get(name, "")
    if re.search("[\0-\x1f]", value):
        raise BadRequestError(f"{name} in .env has a backslash escape. Remove its double quotes.")
    if "\ufffd" in value:
        raise BadRequestError(f"{name} in .env is not UTF-8. Save the file as UTF-8.")
    return value


def named_sources(given: str | os.PathLike[str], root: Path) -> Path:
    """The folder that a user gave, from the working directory or else from the wiki.

    Raises:
        BadRequestError: It is missing, or the wiki is in it.
    """
    folder = real_path(next(filter(os.path.isdir, (named_folder(given), root / given)), named_folder(given)))
    if not folder.is_dir():
        raise BadRequestError(f"The sources folder {os.fspath(given)} does not exist.")
    if root.is_relative_to(folder):
        raise BadRequestError(
            f"The sources folder {os.fspath(given)} holds the wiki. Name one beside it or in it."
        )
    return folder


def default_folder() -> Path:
    return Path(variable("WIKI_PATH") or "wiki")


def sample_folder() -> Path:
    """The bundled wiki: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "sample" if (package / "sample").is_dir() else package.parent / "wiki"
