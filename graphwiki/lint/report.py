"""`Linter`: runs the chosen rules, at the levels that the settings give them."""

from collections.abc import Sequence

from graphwiki.corpus.corpus import Corpus
from graphwiki.errors import BadRequestError
from graphwiki.graph.mentions import MentionTables
from graphwiki.lint.rules import RULES
from graphwiki.lint.scope import Scope
from graphwiki.memory import paused_collector
from graphwiki.model import is_under
from graphwiki.parsing.exclusions import setting_patterns
from graphwiki.results import LEVELS, Finding, Level, Report
from graphwiki.suggest import nearest

_REPORTS_KEPT = 4
_LEVEL_ORDER = {level: number for number, level in enumerate(LEVELS)}


class Linter:
    """The reports on one snapshot. The last few are kept, as a long one is read in several calls."""

    def __init__(self, corpus: Corpus, mentions: MentionTables | None) -> None:
        self._corpus = corpus
        self._mentions = mentions
        self._reports: dict[object, Report] = {}

    def needs_mentions(self, asked: Sequence[str], notes: bool) -> bool:
        return any(RULES[name].reads_mentions for name, _, _ in self._chosen(asked, notes))

    def report(self, asked: Sequence[str], under: str, notes: bool) -> Report:
        """Findings in or under the path `under`. A rule that is asked for by name is shown at any level."""
        key = (tuple(asked), under, notes)
        if (report := self._reports.get(key)) is None:
            with paused_collector():
                report = self._run(asked, under, notes)
            self._reports = dict([*self._reports.items(), (key, report)][-_REPORTS_KEPT:])
        return report.copy()

    def _run(self, asked: Sequence[str], under: str, notes: bool) -> Report:
        corpus, ignore = self._corpus, self._corpus.settings.lint.ignore
        scope = Scope(corpus, self._mentions, [path for path in corpus.pages if is_under(path, under)])
        findings: list[Finding] = []
        hidden = 0
        for name, level, is_shown in self._chosen(asked, notes):
            ignored = setting_patterns((*ignore.get("all", ()), *ignore.get(name, ())), corpus.root)
            faults = list(RULES[name].check(scope))
            if under or ignored.patterns:
                faults = [
                    fault
                    for fault in faults
                    if is_under(fault.path, under) and not ignored.covers(fault.path)
                ]
            if is_shown:
                findings += [Finding(name, level, *fault) for fault in faults]
            else:
                hidden += len(faults)
        findings.sort(key=lambda finding: (finding.path, finding.line, _LEVEL_ORDER[finding.level]))
        return Report(findings, len(scope.paths), scope.links.checked, scope.links.unchecked, hidden)

    def _chosen(self, asked: Sequence[str], notes: bool) -> list[tuple[str, Level, bool]]:
        """Each rule to run, its level, and whether its findings are listed or only counted.

        Raises:
            BadRequestError: A rule is unknown, here or in the settings.
        """
        settings = self._corpus.settings.lint
        for name in (*asked, *settings.select, *settings.levels, *(settings.ignore.keys() - {"all"})):
            if name not in RULES:
                raise BadRequestError(
                    f"Unknown lint rule {name[:50]!r}. The rules: {', '.join(RULES)}.",
                    nearest(name, RULES, 2),
                )
        chosen = []
        for name in dict.fromkeys(asked or settings.select or RULES):
            level = self._level(name, is_asked_for=bool(asked))
            is_shown = level != "note" or notes or bool(asked)
            if level and (is_shown or not RULES[name].reads_mentions):
                chosen.append((name, level, is_shown))
        return chosen

    def _level(self, name: str, *, is_asked_for: bool) -> Level | None:
        rule = RULES[name]
        default = (self._corpus.site.dialect.has_sidebar and rule.level_with_sidebar) or rule.level
        level = self._corpus.settings.lint.levels.get(name, default)
        if level == "off":
            return default if is_asked_for else None
        return level
