"""`Linter`: runs the chosen rules, at the levels that the settings give them."""

from collections.abc import Collection, Sequence

from graphwiki.corpus.corpus import Corpus
from graphwiki.dialects.syntax import TEMPLATED
from graphwiki.errors import BadRequestError
from graphwiki.lint.rules import RULES
from graphwiki.lint.scope import Fault, Mentions, Scope
from graphwiki.model import is_under
from graphwiki.parsing.exclusions import setting_patterns
from graphwiki.process import paused_collector
from graphwiki.results.lint import LEVELS, Finding, Level, Report, UncheckedLink
from graphwiki.suggest import nearest

_REPORTS_KEPT = 4
_LEVEL_ORDER = {level: number for number, level in enumerate(LEVELS)}


class Linter:
    """The reports on one snapshot. The last few are kept, as a long one is read in several calls."""

    def __init__(self, corpus: Corpus, mentions: Mentions | None) -> None:
        self._corpus = corpus
        self._mentions = mentions
        self._reports: dict[object, Report] = {}

    def needs_mentions(self, asked: Sequence[str], notes: bool) -> bool:
        return any(RULES[name].reads_mentions for name in self._chosen(asked, notes))

    def report(
        self, asked: Sequence[str], under: str, notes: bool, withheld_sources: Collection[str]
    ) -> Report:
        """Findings in or under the path `under`. A rule that is asked for by name is shown at any level."""
        key = (tuple(asked), under, notes)
        if (report := self._reports.get(key)) is None:
            scope = Scope(self._corpus, self._mentions, under, withheld_sources)
            with paused_collector():
                report = self._run(scope, asked, under, notes)
            # What lies outside the folder, and what is stale, can change while the snapshot does not.
            if not (scope.links.looked_beyond or self._corpus.can_go_stale):
                self._reports = dict([*self._reports.items(), (key, report)][-_REPORTS_KEPT:])
        return report.copy()

    def unchecked(self, under: str) -> list[UncheckedLink]:
        scope, wirings = Scope(self._corpus, None, under, ()), self._corpus.wirings
        local = (
            UncheckedLink(each.source, each.link.line, each.link.target.replace(TEMPLATED, "{{…}}"), False)
            for each in scope.links.unchecked
        )
        external = (
            UncheckedLink(path, line, url, True)
            for path in scope.paths
            for url, line in wirings[path].external_links
        )
        return sorted([*local, *external], key=lambda link: (link.is_external, link.path, link.line))

    def _run(self, scope: Scope, asked: Sequence[str], under: str, notes: bool) -> Report:
        corpus, ignore = self._corpus, self._corpus.settings.lint.ignore
        findings: list[Finding] = []
        subjects = {}
        hidden = 0
        for name in (chosen := self._chosen(asked, notes)):
            ignored = setting_patterns((*ignore.get("all", ()), *ignore.get(name, ())), corpus.root)
            levels = {has: self._level(name, bool(asked), has) or "note" for has in (False, True)}
            for fault in RULES[name].check(scope):
                if (under and not is_under(fault.path, under)) or (
                    ignored.patterns and ignored.covers(fault.path)
                ):
                    continue
                level = levels[corpus.sites.of(fault.path).dialect.has_sidebar]
                if name != "unreadable" and self._is_silenced(fault):
                    continue
                if level == "note" and not notes and not asked:
                    hidden += 1
                    continue
                findings.append(Finding(name, level, *fault[:4]))
                if fault.link:
                    subjects[findings[-1]] = fault.link, fault.missing
        findings.sort(key=lambda finding: (finding.path, finding.line, _LEVEL_ORDER[finding.level]))
        links, site = scope.links, corpus.sites.main
        report = Report(
            findings, len(scope.paths), links.checked, len(links.unchecked) + links.external, hidden
        )
        report.subjects = subjects
        report.doubt = corpus.history_note if "stale-page" in chosen else ""
        if site.is_guess and not corpus.settings.dialect and report.levels["error"]:
            report.guess = f"Links were read as {site.dialect.name}, which is {site.reason}."
        return report

    def _is_silenced(self, fault: Fault) -> bool:
        corpus, path = self._corpus, fault.path
        lines = corpus.pages[path].ignored_lines if path in corpus.pages_with("silencing") else ()
        return 0 in lines or fault.line in lines or (corpus.is_kept_as_is(path) and path in corpus.pages)

    def _chosen(self, asked: Sequence[str], notes: bool) -> list[str]:
        """The rules to run.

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
            level = self._level(name, bool(asked), has_sidebar=False)
            is_shown = level != "note" or notes or bool(asked)
            if level and (is_shown or not RULES[name].reads_mentions):
                chosen.append(name)
        return chosen

    def _level(self, name: str, is_asked_for: bool, has_sidebar: bool) -> Level | None:
        rule = RULES[name]
        default = (has_sidebar and rule.level_with_sidebar) or rule.level
        level = self._corpus.settings.lint.levels.get(name, default)
        if level == "off":
            return default if is_asked_for else None
        return level
