"""mdBook."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.project import Project, route_pattern
from graphwiki.dialects.site import Site
from graphwiki.dialects.slugs import alphabetic_slug, readme_html_route
from graphwiki.dialects.summary import read_summary
from graphwiki.dialects.syntax import blanked, include_tag, rewrite

_HELPER = (
    r"(?<!\\)\{\{ *+#(?:(?:rustdoc_)?include|playground) ++(?P<file>[^\s:}]++)"
    r":?(?P<part>[\w:-]*+)[^}\n]{0,200}+\}\}"
    r"|\{\{#title [^}\n]*+\}\}"
)
_OWN_PREPROCESSORS = {"index", "links", "katex", "mermaid", "admonish", "toc", "gettext", "alerts"}


def _prepare(text: str) -> str:
    return rewrite(
        text,
        _HELPER,
        lambda match: include_tag(match["file"], match["part"]) if match["file"] else blanked(match),
    )


def _sites(project: Project) -> Iterator[Site]:
    config = project.config()
    content, html = config["book"]["src"].text("src"), config["output"]["html"]
    preprocessors = config["preprocessor"].named().keys()
    has_others = bool(preprocessors - _OWN_PREPROCESSORS)
    read_summary(project, content)
    redirects = (route_pattern(re.sub(r"^\./|#.*", "", source)) for source, _ in html["redirect"].items())
    dialect = replace(
        project.dialect,
        has_maths="katex" in preprocessors or html["mathjax-support"].flag(),
        smart_dashes=html["smart-punctuation"].flag(True),
        # A preprocessor can give a dotted name a meaning, as a link and as an anchor.
        generated_anchors=project.dialect.generated_anchors + r"|.*\w\.\w.*" * has_others,
    )
    yield project.site(
        content,
        html["site-url"].text(),
        dialect,
        generated=(
            "",
            "print",
            "toc",
            *redirects,
            *[r"(?:.*/)?[\w-]+(?:\.(?!md$|png$|svg$|jpe?g$|gif$)[\w-]+)+"] * has_others,
        ),
        builds_only_navigation=bool(project.navigation),
    )


MDBOOK = Dialect(
    name="mdbook",
    markers=("book.toml",),
    sites=_sites,
    route=readme_html_route,
    links_are_urls=True,
    has_sidebar=True,
    file_links="are urls",
    checks_includes=True,
    slug=alphabetic_slug,
    explicit_ids=True,
    term_ids=True,
    generated_anchors=r"footnote-.+",
    prepare=_prepare,
)
