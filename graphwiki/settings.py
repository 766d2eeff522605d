"""Where the wiki is, and its `graphwiki.toml`."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from graphwiki.errors import BadRequestError
from graphwiki.model import joined
from graphwiki.suggest import nearest
from graphwiki.text import printable

SETTINGS_FILE = "graphwiki.toml"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
LANGUAGES = {
    "ar": "arabic", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish", "ta": "tamil", "tr": "turkish",
    "ja": "japanese", "ko": "korean", "zh": "chinese", "none": "none",
}  # fmt: skip


class LintSettings(Struct, frozen=True):
    select: tuple[str, ...] = ()
    levels: dict[str, Literal["error", "warning", "note", "off"]] = {}
    ignore: dict[str, tuple[str, ...]] = {}
    """Path patterns by rule name, or under "all"."""


class Settings(Struct, frozen=True):
    name: str = ""
    instructions: str = ""
    base_url: str = ""
    dialect: str = ""
    language: str = "english"
    exclude: tuple[str, ...] = ()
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
    values = {**_read_settings_file(root), **given}
    _refuse_unknown_keys(values, Settings)
    if isinstance(values.get("lint"), dict):
        _refuse_unknown_keys(values["lint"], LintSettings)
    try:
        settings = msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise BadRequestError(f"Bad setting in {SETTINGS_FILE} or the arguments: {error}.") from error
    language = settings.language.lower()
    language = LANGUAGES.get(language.partition("-")[0], language)
    if language not in LANGUAGES.values():
        raise BadRequestError(f"Unknown language {language!r}. Known: {', '.join(LANGUAGES.values())}.")
    return msgspec.structs.replace(
        settings,
        name=settings.name or printable(root.name),
        language=language,
        base_url=checked_base_url(settings.base_url),
    )


def checked_base_url(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise BadRequestError(f"The base URL must look like https://host/path, not {url!r}.")
    return url.rstrip("/")


def _read_settings_file(root: Path) -> dict[str, Any]:
    file = root / SETTINGS_FILE
    if not os.path.isfile(file):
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
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadRequestError(f"{file} is not UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise BadRequestError(f"Cannot read {file}: {error.strerror}.") from error
    if "\0" in text:
        raise BadRequestError(f"{file} holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
    return text


def _refuse_unknown_keys(values: Mapping[str, Any], shape: type[Struct]) -> None:
    known = shape.__struct_fields__
    for key in values:
        if key not in known:
            raise BadRequestError(f"Unknown setting {key!r}. Known: {', '.join(known)}.", nearest(key, known))


def load_dotenv() -> None:
    """Let `.env` in the working directory supply graphwiki's variables, and no others."""
    if not os.path.isfile(".env"):
        return
    from io import StringIO

    from dotenv import dotenv_values

    for name, value in dotenv_values(stream=StringIO(_read_text(Path(".env")))).items():
        if value and (name in ("WIKI_PATH", "DEBUG") or name.startswith("GRAPHWIKI_")):
            if not value.isprintable():
                raise BadRequestError(f"{name} in .env has a backslash escape. Remove its double quotes.")
            os.environ.setdefault(name, value)


def default_folder() -> Path:
    return Path(os.environ.get("WIKI_PATH") or "wiki")


def sample_folder() -> Path:
    """The bundled wiki: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "sample" if (package / "sample").is_dir() else package.parent / "wiki"
