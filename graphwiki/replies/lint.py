"""The lint report as a tool's reply."""

from typing import TYPE_CHECKING

from graphwiki.errors import BadRequestError
from graphwiki.lint.formats import explanation, rule_counts, summary
from graphwiki.replies.budget import call, going_on, taken
from graphwiki.results.lint import Report
from graphwiki.text import inline

if TYPE_CHECKING:
    from graphwiki.wiki import Wiki

_FINDINGS_SHOWN = 100
_FINDINGS_BYTES = 30_000


def lint(wiki: "Wiki", report: Report, rule: str, path: str, offset: int) -> str:
    if offset and not 0 < offset < len(report):
        raise BadRequestError(f"offset must be from 0 to {max(len(report) - 1, 0):,} here.")
    errors_first = sorted(report, key=lambda finding: finding.level != "error")[
        offset : offset + _FINDINGS_SHOWN
    ]
    lines = taken(
        (
            f"- {inline(each.path)}:{each.line}: {each.level} [{each.rule}] {explanation(each)}"
            + "".join(f" ({mark})" for mark in wiki.marks(each.path) if each.rule != "unreadable")
            for each in errors_first
        ),
        _FINDINGS_BYTES,
    )
    end = offset + len(lines)
    paragraphs = [
        f"{wiki.name}: {summary(report)}",
        rule_counts(report),
        report.guess,
        "\n".join(lines),
        going_on(len(report) - end, "lint_wiki", rule=rule, path=path, offset=end),
        f"Notes are listed when their rule is named, as in {call('lint_wiki', rule='dead-end')}."
        if report.hidden_notes
        else "",
    ]
    return "\n\n".join(filter(None, paragraphs))
