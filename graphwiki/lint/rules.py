"""The rules. To add one, write a function from a `Subject` to its faults and list it in `RULES`."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphwiki.graph.mentions import generic_names
from graphwiki.links.checking import fragment_of
from graphwiki.lint.lines import MentionLines
from graphwiki.lint.repairs import Repairs, rewritten
from graphwiki.lint.subject import Fault, Subject
from graphwiki.model import FOLDER_PAGE_NAMES, Link, LinkStyle, is_housekeeping
from graphwiki.results import Level
from graphwiki.settings import SETTINGS_FILE, line_in_settings
from graphwiki.text import clipped


def _shown(link: Link) -> str:
    target = clipped(link.target, 200)
    if link.style == LinkStyle.RELATED:
        return f'The related entry "{target}"'
    return f"[[{target}]]" if link.style == LinkStyle.WIKI else f'The link "{target}"'


def _broken_link(subject: Subject) -> Iterator[Fault]:
    repairs = Repairs(subject.corpus)
    for each in subject.links.broken:
        yield Fault(
            each.source,
            each.link.line,
            f"{_shown(each.link)} leads to no page or file.",
            repairs.meant_link(each),
        )


def _broken_anchor(subject: Subject) -> Iterator[Fault]:
    repairs = Repairs(subject.corpus)
    for each in subject.links.dead_anchors:
        where = "this page" if each.target.path == each.source else each.target.path
        what = "block" if fragment_of(each.link).startswith("^") else "heading or anchor"
        yield Fault(
            each.source,
            each.link.line,
            f"{_shown(each.link)} names no {what} in {where}.",
            repairs.meant_anchor(each),
        )


def _unreadable(subject: Subject) -> Iterator[Fault]:
    corpus = subject.corpus
    return (
        Fault(path, problem.line, problem.message)
        for path, problem in corpus.unread.items()
        if path not in corpus.locked or path not in corpus.pages
    )


def _unused_exclude(subject: Subject) -> Iterator[Fault]:
    for pattern in subject.corpus.unused_excludes:
        message = f'The exclude "{pattern}" matches nothing, so it hides nothing.'
        yield Fault(SETTINGS_FILE, line_in_settings(subject.corpus.root, pattern), message)


def _orphan(subject: Subject) -> Iterator[Fault]:
    backlinks = subject.corpus.backlinks
    return (
        Fault(path, 1, f"No other page links to this one. {subject.corpus.unread_note}".strip())
        for path in subject.ordinary_pages
        if path not in backlinks
    )


def _index_only(subject: Subject) -> Iterator[Fault]:
    corpus = subject.corpus
    for path in subject.ordinary_pages:
        sources = corpus.backlinks.get(path)
        if sources and corpus.index_pages.issuperset(sources) and path not in corpus.index_pages:
            yield Fault(path, 1, f"Only index pages link to this one: {', '.join(sources[:3])}.")


def _ambiguous_link(subject: Subject) -> Iterator[Fault]:
    for each in subject.links.doubtful:
        if each.target.rivals:
            path, rivals = each.target.path, ", ".join(each.target.rivals)
            message = f"{_shown(each.link)} is taken for {path}, but also fits {rivals}."
            yield Fault(
                each.source, each.link.line, message, rewritten(subject.corpus, each, each.target.path)
            )


def _frontmatter(subject: Subject) -> Iterator[Fault]:
    return (
        Fault(path, problem.line, problem.message)
        for path in subject.paths
        for problem in subject.corpus.pages[path].problems
    )


def _duplicate_title(subject: Subject) -> Iterator[Fault]:
    pages = subject.corpus.pages
    for title, paths in subject.corpus.names.by_title.items():
        if len(paths) > 1 and title not in FOLDER_PAGE_NAMES:
            for path in paths:
                other = paths[1] if path == paths[0] else paths[0]
                more = f" and {len(paths) - 2:,} more" if len(paths) > 2 else ""
                yield Fault(
                    path,
                    pages[path].title_line,
                    f'The title "{pages[path].title}" is also that of {other}{more}.',
                )


def _case_mismatch(subject: Subject) -> Iterator[Fault]:
    for each in subject.links.doubtful:
        if each.target.is_miscased:
            message = f"{_shown(each.link)} differs in case from {each.target.path}, so it breaks on Linux."
            yield Fault(
                each.source, each.link.line, message, rewritten(subject.corpus, each, each.target.path)
            )


def _unreachable(subject: Subject) -> Iterator[Fault]:
    corpus = subject.corpus
    for path in subject.ordinary_pages if corpus.entry_pages else ():
        if path not in corpus.depths and path in corpus.backlinks:
            yield Fault(path, 1, f"No chain of links leads here from {corpus.entry_pages[0]}.")


def _dead_end(subject: Subject) -> Iterator[Fault]:
    outlinks = subject.corpus.outlinks
    return (
        Fault(path, 1, "This page links to no other.")
        for path in subject.paths
        if not outlinks[path] and not is_housekeeping(path)
    )


def _unlinked_mention(subject: Subject) -> Iterator[Fault]:
    corpus = subject.corpus
    generic = generic_names(Counter(name for mentions in subject.mentions.values() for name, _ in mentions))
    for path in subject.paths:
        lines, linked = (
            MentionLines(corpus, path),
            {path, *(outlink.target for outlink in corpus.outlinks[path])},
        )
        for name, nodes in subject.mentions.get(path, ()):
            target = nodes[0]
            if target in corpus.pages and target not in linked and name not in generic:
                linked.add(target)
                yield Fault(
                    path, lines.of(name), f'"{name}" is mentioned, but its page is never linked.', target
                )


def _unused_term(subject: Subject) -> Iterator[Fault]:
    used = {
        (node, path) for path, mentions in subject.mentions.items() for _, nodes in mentions for node in nodes
    }
    users = Counter(node for node, _ in used)
    for term in subject.corpus.terms:
        if users[term.node] <= ((term.node, term.path) in used):
            yield Fault(
                term.path,
                term.line,
                f'No other page uses the term "{term.name}". {subject.corpus.unread_note}'.strip(),
            )


class Rule(NamedTuple):
    level: Level
    check: Callable[[Subject], Iterator[Fault]]
    level_with_sidebar: Level | None = None
    """Its level where a site generator lists every page anyway."""
    reads_prose: bool = False
    """It costs a pass over all text, so as a note it runs only when notes are asked for."""


RULES = {
    "broken-link": Rule("error", _broken_link),
    "broken-anchor": Rule("error", _broken_anchor),
    "unreadable": Rule("error", _unreadable),
    "orphan": Rule("warning", _orphan, level_with_sidebar="note"),
    "index-only": Rule("warning", _index_only, level_with_sidebar="note"),
    "ambiguous-link": Rule("warning", _ambiguous_link),
    "frontmatter": Rule("warning", _frontmatter),
    "duplicate-title": Rule("warning", _duplicate_title),
    "unused-exclude": Rule("warning", _unused_exclude),
    "case-mismatch": Rule("warning", _case_mismatch),
    "unreachable": Rule("note", _unreachable),
    "dead-end": Rule("note", _dead_end),
    "unlinked-mention": Rule("note", _unlinked_mention, reads_prose=True),
    "unused-term": Rule("note", _unused_term, reads_prose=True),
}
