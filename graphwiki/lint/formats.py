"""A report as text, JSON, Markdown or GitHub annotations."""

import json
import re
from collections.abc import Callable
from itertools import groupby

from graphwiki.results.lint import LEVELS, Finding, Report, UncheckedLink
from graphwiki.results.rows import as_data
from graphwiki.text import counted, inline, one_line, printable

Paint = Callable[[str, str], str]
"""Colours a text for its role: a level, "path" or "quiet"."""


def explanation(finding: Finding) -> str:
    advice = (
        f" See {finding.suggestion}." if finding.level == "note" else f" Did you mean {finding.suggestion}?"
    )
    return inline(finding.message + (advice if finding.suggestion else ""))


def summary(report: Report) -> str:
    levels = report.levels
    counts = ", ".join(counted(levels[level], level) for level in LEVELS)
    links = f"{counted(report.links_checked, 'link')} checked, {report.links_unchecked:,} unchecked"
    known = f" The baseline holds {report.known:,} more." if report.known else ""
    return f"{counts} in {counted(report.pages, 'page')}; {links}.{known} {report.doubt}".rstrip()


def rule_counts(report: Report) -> str:
    return ", ".join(f"{rule} {count:,}" for rule, count in report.counts.most_common())


def as_text(report: Report, prefix: str, paint: Paint) -> str:
    """`prefix` leads from the working directory to the wiki, so that a terminal can open each place."""
    entries: dict[object, list[Finding]] = {}
    for number, finding in enumerate(report):
        missing = report.subjects.get(finding, ("", ""))[1]
        entries.setdefault((finding.rule, missing) if missing else number, []).append(finding)

    def entry(first: Finding, *others: Finding) -> str:
        place = paint(_place(prefix + first.path, first.line), "path")
        also = "".join(
            f"\n    also {paint(_place(prefix + each.path, each.line), 'path')}" for each in others
        )
        level, rule = paint(first.level, first.level), paint(f"[{first.rule}]", "quiet")
        return f"{place}: {level}: {printable(explanation(first))} {rule}{also}"

    blocks = [
        "\n".join(entry(*each) for each in group)
        for _, group in groupby(entries.values(), key=lambda each: each[0].path)
    ]
    hint = "--notes lists the notes, and checks mentions too." if report.hidden_notes else ""
    return "\n\n".join([*blocks, "\n".join(filter(None, (rule_counts(report), summary(report), hint)))])


def unchecked_as_text(links: list[UncheckedLink], prefix: str) -> str:
    blocks = []
    for title, is_external in (("Local", False), ("External", True)):
        lines = [
            f"{_place(prefix + each.path, each.line)}: {printable(inline(each.target))}"
            for each in links
            if each.is_external == is_external
        ]
        blocks.append("\n".join([f"{title} links that were not checked: {len(lines):,}", *lines]))
    return "\n\n".join(blocks)


def _place(path: str, line: int) -> str:
    """A line that starts with two colons would be a command to GitHub Actions."""
    return f"{'./' if path.lstrip().startswith('::') else ''}{printable(inline(path))}:{line}"


def as_dictionary(report: Report) -> dict[str, object]:
    return {
        "findings": as_data(report),
        "counts": report.counts,
        "levels": {level: report.levels[level] for level in LEVELS},
        "pages": report.pages,
        "links_checked": report.links_checked,
        "links_unchecked": report.links_unchecked,
        "doubt": report.doubt,
    }


def as_markdown(report: Report, wiki_name: str) -> str:
    """A page fit to keep in the wiki. Its findings are in code spans, so it adds no links or tags."""
    front = [
        "---",
        "title: Lint report",
        "type: report",
        f"wiki: {json.dumps(wiki_name, ensure_ascii=False)}",
        "---",
    ]
    lines = [*front, "", "# Lint report", "", summary(report)]
    for rule, count in report.counts.most_common():
        findings = [finding for finding in report if finding.rule == rule]
        lines += ["", f"## {rule} ({counted(count, findings[0].level)})", ""]
        lines += [f"- {_code(f'{each.path}:{each.line}')}: {_code(explanation(each))}" for each in findings]
    return "\n".join(lines)


def _code(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(ticks) > 1 else ""
    return f"{ticks}{padding}{one_line(text)}{padding}{ticks}"


def as_github(report: Report, prefix: str) -> str:
    def escaped(text: str, reserved: str = "") -> str:
        return inline(re.sub(f"[%{reserved}]", lambda mark: f"%{ord(mark[0]):02X}", text))

    lines = [
        f"::{'notice' if each.level == 'note' else each.level} file={escaped(prefix + each.path, ':,')},"
        f"line={each.line},title={each.rule}::{escaped(explanation(each))}"
        for each in report
    ]
    return "\n".join([*lines, summary(report)])
