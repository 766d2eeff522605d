"""A file of findings that are known already, so that only new ones are reported."""

from collections import Counter
from pathlib import Path

import msgspec
from msgspec import Struct

from graphwiki.errors import BadRequestError, UnreadableError
from graphwiki.files import decoded, read_bytes
from graphwiki.results.lint import Finding, Report

VERSION = 1


class _Known(Struct, frozen=True, order=True):
    """It has no line and no message, so that it outlasts moved lines and new wording."""

    path: str
    rule: str
    link: str = ""


class _Header(Struct):
    version: int


class _Baseline(_Header):
    findings: list[_Known]


def _known(report: Report, finding: Finding) -> _Known:
    return _Known(finding.path, finding.rule, report.subjects.get(finding, ("", ""))[0])


def as_baseline(report: Report) -> str:
    baseline = _Baseline(VERSION, sorted(_known(report, finding) for finding in report))
    return msgspec.json.format(msgspec.json.encode(baseline)).decode()


def without_known(report: Report, file: Path) -> Report:
    """Raises BadRequestError if the file is not a baseline that this release can read."""
    try:
        text = decoded(read_bytes(file)).text
        if (version := msgspec.json.decode(text, type=_Header).version) != VERSION:
            raise BadRequestError(
                f"The baseline {file} has version {version}, and this release reads {VERSION}."
            )
        known = Counter(msgspec.json.decode(text, type=_Baseline).findings)
    except (OSError, UnreadableError, msgspec.DecodeError) as error:
        raise BadRequestError(
            f"Cannot read the baseline {file}: {error}. Make one with --write-baseline."
        ) from error
    new = []
    for finding in report:
        known[key := _known(report, finding)] -= 1
        if known[key] < 0:
            new.append(finding)
    shown = report.copy(new)
    shown.known = len(report) - len(new)
    return shown
