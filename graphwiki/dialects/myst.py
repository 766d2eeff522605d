"""Sphinx with MyST."""

import glob
import re
from collections.abc import Iterator
from urllib.parse import quote

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.project import Project, globs
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import html_route, unmarked_slug
from graphwiki.dialects.syntax import (
    ANY_ID,
    CODE_SCHEME,
    ID_SCHEME,
    INCLUDE_SCHEME,
    LABEL,
    blanked,
    empty_tag,
    rewrite,
)

_DIRECTIVE = re.compile(
    r"\s*+(?P<fence>`{3,}+|~{3,}+|:{3,}+)\s*+(?:\{(?P<name>[\w:-]++)\})?\s*+(?P<argument>.*+)"
)
_OPTION = re.compile(r"\s*+:([\w-]++):\s*+(.*+)")
_HOLDS_CODE = re.compile(
    r"code.*|sourcecode|math|mermaid|raw|eval-rst|graphviz|doctest|test\w+|csv-table|parsed-literal|auto.*|.*example"
)
_SYNTAX = "|".join(
    [
        r"^ *+\((?P<label>[^\s()][^()\n]*+)\)= *+$",
        r"\{(?P<role>[\w:+-]++)\}`(?P<text>[^`<\n]*+)(?:<(?P<target>[^`>\n]++)>)?`",
        r"(?<=[(<])(?:project|path):(?P<own>[^\s()<>]++)(?P<autolink>>)?",
        r"^% .*+|^\+\+\+.*+|\{\{[^{}\n]{0,300}+\}\}",
    ]
)


def _directive_line(name: str, argument: str) -> str:
    if name in ("include", "literalinclude"):
        return empty_tag("href", (INCLUDE_SCHEME if name == "include" else CODE_SCHEME) + argument)
    return empty_tag("src", argument) if name in ("image", "figure") and "*" not in argument else argument


def _toctree_line(line: str) -> str:
    entry = line.strip().rpartition("<")[2].removesuffix(">")
    return (
        ""
        if entry in ("", "self") or "*" in entry
        else f"- [{line.strip().partition('<')[0].strip()}]({quote(entry, safe='/:#')})"
    )


def _without_directives(text: str) -> str:
    """A directive is a fence that mostly holds Markdown."""
    lines: list[str] = []
    opened: list[tuple[str, str]] = []
    has_options, start = False, 0
    for written in text.split("\n"):
        line = written
        fence, name = opened[-1] if opened else ("", "-")
        is_code, match = not name or bool(_HOLDS_CODE.fullmatch(name)), _DIRECTIVE.match(line)
        if match and opened and match["fence"].startswith(fence) and not (match["name"] or match["argument"]):
            opened.pop()
            line = line.replace(":", "~") if is_code else ""
        elif match and not is_code:
            name = match["name"] or ("" if match["fence"][0] != ":" else "div")
            opened.append((match["fence"], name))
            start = len(lines)
            if _HOLDS_CODE.fullmatch(name):
                line = line[: match.end("fence")].replace(":", "~") + match["argument"].replace("`", "")
                lines[-1:] = (
                    [each or empty_tag("id", ANY_ID) for each in lines[-1:]]
                    if name.startswith(("eval", "auto"))
                    else lines[-1:]
                )
            elif name:
                line = _directive_line(name, match["argument"])
        elif has_options and (option := _OPTION.match(line)):
            label = empty_tag("id", LABEL + option[2]) * (option[1] in ("name", "label"))
            if is_code and label:  # nothing counts inside the fence, so the fence moves down a line
                lines[start : start + 1] = [label, lines[start]]
                start += 1
            else:
                lines.append(label)
            continue
        elif name == "toctree":
            line = "" if re.match(r"\s*(?:---|\w+:(?: |$))", line) else _toctree_line(line)
        has_options = bool(match and match["name"])
        lines.append(line)
    return "\n".join(lines)


def _plain(match: re.Match[str]) -> str:
    if match["label"]:
        return empty_tag("id", LABEL + match["label"])
    if match["own"]:
        return f'a href="{match["own"]}"></a>' if match["autolink"] else match["own"]
    if match["role"] in ("doc", "ref", "download"):
        target = quote(match["target"] or match["text"], safe="/:#")
        return f"[{match['text'].strip()}]({ID_SCHEME * (match['role'] == 'ref')}{target})"
    return f"`{match['text'].strip()}`" if match["role"] else blanked(match)


def _prepare(text: str) -> str:
    return rewrite(_without_directives(text), _SYNTAX, _plain)


def _sites(project: Project) -> Iterator[Site]:
    config = project.config()
    if "myst" in project.text(project.marker):
        extensions = " ".join(config["extensions"].texts())
        # Labels can also come from pages that are not Markdown, and from other projects.
        others = (
            glob.iglob(f"{glob.escape(project.top)}/{'*/' * depth}*.{suffix}")
            for depth in range(3)
            for suffix in ("rst", "ipynb")
        )
        has_others = any(map(any, others)) or re.search("intersphinx|autosectionlabel", extensions)
        yield project.site(
            "",
            config["html_baseurl"].text(),
            replace(project.dialect, has_maths="dollarmath" in config["myst_enable_extensions"].texts()),
            generated=(
                "#(?:genindex|modindex|search)",
                "#.*" if has_others else r"#\w+(?:\.\w+)+",
                *project.other_versions(""),
            ),
            generated_files=(r"(?:.*/)?(?:_?(?:auto)?api|generated|_autosummary|auto_)[^/]*/.*",)
            * ("auto" in extensions),
            unpublished=(globs(config["exclude_patterns"].texts()),),
        )


MYST = Dialect(
    name="myst",
    markers=("conf.py",),
    telltale=r"^(?:```|:::)+\{(?:toctree|note|warning|admonition)\}",
    sites=_sites,
    route=html_route,
    other_sources=(".rst", ".ipynb", ".txt"),
    shared_ids="labels",
    checks_includes=True,
    slug=unmarked_slug,
    explicit_ids=True,
    prepare=_prepare,
)
