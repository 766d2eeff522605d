"""What a page points to, once all of it has been read, and where it asks not to be checked."""

import re

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.syntax import rewrite
from graphwiki.model import Link, LinkStyle, Wiring, is_under
from graphwiki.parsing.frontmatter import Frontmatter
from graphwiki.parsing.markdown import MarkdownReader
from graphwiki.parsing.provenance import citations

_IGNORE_COMMENT = (
    r"(?P<alone>^[ \t]*+)?(?:<!--|\{/\*|%%) *+graphwiki-ignore(?P<file>-file)?"
    r" *+(?:-->|\*/\}|%%)(?P<last>[ \t]*+$)?"
)


def wiring_of(
    front: Frontmatter, reader: MarkdownReader, dialect: Dialect, own_urls: tuple[str, ...]
) -> Wiring:
    links, external = [*front.links(), *citations(front), *reader.links], reader.external_links
    if dialect.shared_ids == "labels":
        own_ids = set(reader.anchors.ids)
        links = [_as_label(link) if link.target[1:] not in own_ids else link for link in links]
    if own_urls:
        local = {
            each for each in external if any(is_under(re.split("[#?]", each[0])[0], url) for url in own_urls)
        }
        links += [Link(url, LinkStyle.OWN_URL, line) for url, line in external if (url, line) in local]
        external = [each for each in external if each not in local]
    return Wiring(tuple(links), tuple(external), tuple(reader.anchors.ids), tuple(reader.headings))


def _as_label(link: Link) -> Link:
    is_fragment = link.style is LinkStyle.MARKDOWN and link.target.startswith("#") and link.target[1:]
    return replace(link, target=link.target[1:], style=LinkStyle.ID) if is_fragment else link


def ignored_lines(text: str) -> tuple[int, ...]:
    """A comment is for its own line or, if it stands alone, for the next. 0 stands for the whole page."""
    lines: list[int] = []
    position, line = 0, 1

    def note(comment: re.Match[str]) -> str:
        nonlocal position, line
        position, line = comment.start(), line + text.count("\n", position, comment.start())
        lines.append(0 if comment["file"] else line + (None not in (comment["alone"], comment["last"])))
        return ""

    if "graphwiki-ignore" in text:
        rewrite(text, _IGNORE_COMMENT, note)
    return tuple(lines)
