"""Links of one form that fail wholesale: a convention that is not known, and not so many faults."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphwiki.corpus.corpus import Corpus
from graphwiki.model import Link, LinkStyle, is_page_name

if TYPE_CHECKING:
    from graphwiki.lint.link_check import CheckedLink

_FEWEST_LINKS = 10
_FEWEST_PAGES = 2
_FEWEST_TARGETS = 5
_FAILING_SHARE = 0.9
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,6}$")


def _forms(link: Link, has_hooks: bool) -> Iterator[str]:
    """The widest first. A wikilink and a relative path to a Markdown file mean the same everywhere."""
    path = link.target.partition("#")[0].partition("?")[0]
    suffix = found[0].lower() if (found := _SUFFIX.search(path)) else ""
    if link.style is LinkStyle.OWN_URL:
        yield "full URLs of the site itself"
    elif link.style in (LinkStyle.ID, LinkStyle.INCLUDE, LinkStyle.REF):
        yield f"{link.style.name.lower()} references"
    elif link.style is LinkStyle.MARKDOWN and path:
        kind = f"that end in {suffix}" if suffix else "with no suffix"
        if path.startswith("/"):
            yield f"links from the root {kind}"
            yield f"links under /{path.split('/')[1]}"
        elif has_hooks and path.isalpha():
            yield f'links to "{path}"'
        elif not is_page_name(path):
            yield f"relative links {kind}"


def unknown_forms(corpus: Corpus, broken: "list[CheckedLink]") -> "dict[tuple[str, str], list[CheckedLink]]":
    """Those of all the wiki's broken links that are of such a form, by website and form."""

    def forms(source: str, link: Link) -> list[tuple[str, str]]:
        site = corpus.sites.of(source)
        return [(f"{site.dialect.name} {site.top}", form) for form in _forms(link, site.dialect.link_hooks)]

    failing: dict[tuple[str, str], list[CheckedLink]] = defaultdict(list)
    for each in broken:
        for form in forms(each.source, each.link):
            failing[form].append(each)
    suspects = {
        form
        for form, links in failing.items()
        if len(links) >= _FEWEST_LINKS
        and len({each.source for each in links}) >= _FEWEST_PAGES
        and (
            form[1].endswith('"')
            or len({each.link.target.partition("#")[0] for each in links}) >= _FEWEST_TARGETS
        )
    }
    wirings = corpus.wirings.items() if suspects else ()
    totals = Counter(
        form for source, wiring in wirings for link in wiring.links for form in forms(source, link)
    )
    unknown: dict[tuple[str, str], list[CheckedLink]] = defaultdict(list)
    for each in broken if suspects else ():
        own = (form for form in forms(each.source, each.link) if form in suspects)
        if first := next((form for form in own if len(failing[form]) >= _FAILING_SHARE * totals[form]), None):
            unknown[first].append(each)
    return unknown
