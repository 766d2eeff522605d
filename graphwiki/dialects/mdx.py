"""MDX as CommonMark: no JavaScript, no indented code, and Markdown alive inside components."""

import re

from graphwiki.dialects.syntax import CODE_SCHEME, INCLUDE_SCHEME, blanked, empty_tag, rewrite


def _nested_braces(depth: int) -> str:
    inner = f"|{_nested_braces(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}]++{inner}){{0,200}}+\}}"


_BRACES = _nested_braces(5)
_SYNTAX = "|".join(
    [
        r"(?P<module>^(?:import\s(?=[\w{*'\"][^\n]{0,500}?(?:['\"{,]|$))|export\s(?=const|let|var|default|function|class|async|[{*]))"
        rf"(?:[^\n{{]++|{_BRACES}|\{{|\n(?![ \t]*+$))*+)",
        r"\{/\*(?s:.*?)(?:\*/\s*+\}|\Z)",
        r"<!--(?s:.*?)(?:-->|\Z)",
        rf"^[ \t]*+(?!\{{/\*){_BRACES}[ \t]*+$",
        r"(?<!\\)(?<!\]\()(?<!\]: )</?(?P<tag>[A-Za-z][\w.-]*+)(?=[\s/>])"
        rf"(?P<attributes>(?:[^<>{{}}\"']++|\"[^\"]*+\"|'[^']*+'|{_BRACES}){{0,200}}+)>[ \t]*+",
        r"^[ \t]++",
    ]
)
_ATTRIBUTE = re.compile(rf"""(?<![\w-])([\w-]++)=(?:\{{?(?:"([^"]*+)"|'([^']*+)')(?!\s*\+)|{_BRACES})""")
_IMPORTED_PAGE = re.compile(r"""from\s+['"]([^'"\n]+\.mdx?)['"]""")
_OWN_COMPONENT = re.compile(
    r"""(?m)^import\s[^'"]{0,500}+['"](?:\.\.?|@site|@components|[@~])/[^'"\n]++(?<!\.md)(?<!\.mdx)"""
)
_QUOTED_NAME = re.compile(r"""[`"']([\w.-]++)(?=[`"'])""")
_CODE_COMPONENT = re.compile(r"Code|Snippet|Sandbox|Playground")
_LINK_ATTRIBUTES = ("href", "to")
_TEXT_ATTRIBUTES = ("title", "label", "description", "summary")


def prepare_mdx(text: str) -> str:
    # Twice, because a tag that is removed can leave the rest of its line indented.
    return rewrite(rewrite(text, _SYNTAX, _plain, fences=_dedented), r"^[ \t]++", blanked)


def possible_ids(text: str) -> set[str]:
    """A component of the site's own may make an id of any name that its page has in quotes or backticks."""
    return set(_QUOTED_NAME.findall(text)) if _OWN_COMPONENT.search(text) else set()


def _plain(match: re.Match[str]) -> str:
    if match["tag"]:
        return _component(match)
    pages = _IMPORTED_PAGE.findall(match["module"] or "")
    return "".join(empty_tag("href", INCLUDE_SCHEME + page) for page in pages) + blanked(match)


def _component(match: re.Match[str]) -> str:
    """What a reader sees of a tag, each attribute on the line where it was written."""
    tag, attributes = match["tag"], match["attributes"]
    shows_code = attributes.endswith("/") and _CODE_COMPONENT.search(tag)
    pieces, position = [], 0
    for attribute in _ATTRIBUTE.finditer(attributes):
        name, value = attribute[1], " ".join((attribute[2] or attribute[3] or "").split())
        pieces.append("\n" * attributes.count("\n", position, attribute.start()))
        position = attribute.start()
        if not value:
            continue
        if name in _TEXT_ATTRIBUTES:
            pieces.append(value + " ")
        elif shows_code and name != "alt":
            pieces.append(empty_tag("href", CODE_SCHEME + value))
            shows_code = False
        elif name in _LINK_ATTRIBUTES or (name == "src" and tag.islower()):
            pieces.append(empty_tag("href", value))
        elif name == "alt":
            pieces.append(empty_tag("alt", value))
        elif name == "id" or (name == "name" and tag == "a"):
            pieces.append(empty_tag("id", value))
    if shows_code:
        pieces.append(empty_tag("href", CODE_SCHEME + tag))
    space = " " if match[0][-1] != ">" or tag == "br" else ""
    return "".join(pieces) + "\n" * attributes.count("\n", position) + space


def _dedented(match: re.Match[str]) -> str:
    return "\n".join(line.removeprefix(match["indent"]) for line in match[0].split("\n"))
