"""DocFX."""

import posixpath
import re
from collections.abc import Iterator

from graphwiki.dialects.configuration import Config
from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.project import Project, globs
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import html_route
from graphwiki.dialects.syntax import CODE_SCHEME, INCLUDE_SCHEME, blanked, empty_tag, rewrite

_SYNTAX = "|".join(
    [
        r"\[!(?i:(?P<include>include)|code[\w+#-]*+) ?\[[^\]\n]*+\]\(<?(?P<file>[^\s()#?>]++)[^()\n]*+\)\]",
        r"""^ *+:::(?P<kind>\w[\w-]*+)(?:[^\n]*? source="(?P<source>[^"\n]++)")?.*+""",
        r"""^ *+::: ?(?:zone|moniker).*+""",
        r"</?xref\b[^<>\n]*+>|\[!(?:div|[Vv]ideo|VIDEO)\b[^\]\n]*+\]",
    ]
)
_DEEPEST = 20


def _plain(match: re.Match[str]) -> str:
    if file := match["file"] or match["source"]:
        scheme = INCLUDE_SCHEME if match["include"] else "" if match["kind"] == "image" else CODE_SCHEME
        return empty_tag("href", scheme + file)
    return blanked(match)


def _prepare(text: str) -> str:
    return rewrite(text, _SYNTAX, _plain)


def _list(project: Project, file: str, items: Config, depth: int) -> None:
    for item in items:
        for key in ("href", "topicHref"):
            project.lists(file, item[key].text(), "file", posixpath.dirname(file), item["name"].text(), depth)
        if depth < _DEEPEST:
            _list(project, file, item["items"], depth + 1)


def _sites(project: Project) -> Iterator[Site]:
    config = project.config(hides_with=("exclude",))
    for file in project.files_named("toc.yml"):
        if file.startswith(project.top + "/"):
            _list(project, file, project.config(file), 1)
    groups = list(config["build"]["content"])
    made = [each[key].text() for each in config["metadata"] for key in ("dest", "output")]
    made += [each["dest"].text() for each in (*groups, *config["build"]["resource"])]
    yield project.site(
        "",
        config["build"]["sitemap"]["baseUrl"].text(),
        generated_files=(
            r".*\.pdf",
            *(re.escape(folder.strip("./")) + "(?:/.*)?" for folder in made if folder.strip("./")),
        ),
        unpublished=(
            globs(name for group in groups if "src" not in group for name in group["exclude"].texts()),
        )
        * (len(groups) == 1),
    )


DOCFX = Dialect(
    name="docfx",
    markers=("docfx.json",),
    telltale=r"\[!INCLUDE ?\[|\]\(xref:|<xref:",
    sites=_sites,
    route=html_route,
    other_sources=(".yml",),
    checks_includes=True,
    generated_anchors=r"tab(?:panel)?[/_].*",
    anchors_ignore_case=True,
    prepare=_prepare,
    has_maths=True,
)
