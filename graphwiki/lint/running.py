"""Running the chosen rules, at the levels that the settings give them."""

from collections.abc import Iterable

from graphwiki.errors import BadRequestError
from graphwiki.links.corpus import Corpus
from graphwiki.lint.rules import RULES
from graphwiki.lint.subject import Subject
from graphwiki.model import is_under
from graphwiki.reading.exclusions import setting_patterns
from graphwiki.results import LEVELS, Finding, Level, Report
from graphwiki.suggest import nearest


def lint(corpus: Corpus, rules: Iterable[str], under: str, *, notes: bool) -> Report:
    """Findings in or under the path `under`. A rule that is asked for by name is shown at any level.

    Raises:
        BadRequestError: A rule is unknown, here or in the settings.
    """
    settings, asked = corpus.settings.lint, list(rules)
    for name in (*asked, *settings.select, *settings.levels, *(settings.ignore.keys() - {"all"})):
        if name not in RULES:
            raise BadRequestError(
                f"Unknown lint rule {name[:50]!r}. The rules: {', '.join(RULES)}.", nearest(name, RULES, 2)
            )
    subject = Subject(corpus, [path for path in corpus.pages if is_under(path, under)])
    findings: list[Finding] = []
    hidden = 0
    for name in dict.fromkeys(asked or settings.select or RULES):
        rule, level = RULES[name], _level(corpus, name, is_asked_for=bool(asked))
        is_shown = level != "note" or notes or bool(asked)
        if level is None or (rule.reads_prose and not is_shown):
            continue
        is_ignored = setting_patterns(
            (*settings.ignore.get("all", ()), *settings.ignore.get(name, ())), corpus.root
        ).covers
        faults = [
            fault
            for fault in rule.check(subject)
            if is_under(fault.path, under) and not is_ignored(fault.path)
        ]
        if is_shown:
            findings += [Finding(name, level, *fault) for fault in faults]
        else:
            hidden += len(faults)
    findings.sort(key=lambda finding: (finding.path, finding.line, LEVELS.index(finding.level)))
    return Report(findings, len(subject.paths), subject.links.checked, subject.links.unchecked, hidden)


def _level(corpus: Corpus, name: str, *, is_asked_for: bool) -> Level | None:
    rule = RULES[name]
    default = (corpus.site.dialect.links_are_urls and rule.level_with_sidebar) or rule.level
    level = corpus.settings.lint.levels.get(name, default)
    if level == "off":
        return default if is_asked_for else None
    return level
