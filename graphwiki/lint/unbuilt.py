"""Links that lead to a file in the folder, and yet to nothing on the built site."""

from graphwiki.corpus.corpus import Corpus
from graphwiki.dialects.site import Site
from graphwiki.links.target import Target
from graphwiki.model import Link, LinkStyle, file_stem, is_navigation, is_page_name


def why_dead(corpus: Corpus, source: str, link: Link, target: Target, site: Site) -> str:
    """For a link on a page that a known generator builds. "" if it works."""
    path, rule = target.path, site.dialect.file_links
    if target.lacks_base:
        return f"lacks the site's base path, {site.root_path}"
    if (
        link.style not in (LinkStyle.MARKDOWN, LinkStyle.REF, LinkStyle.OWN_URL)
        or path == source
        or path not in corpus.pages
    ):
        return ""
    if corpus.sites.of(path).top != site.top or corpus.sites.of(path) is corpus.sites.rest:
        return "leads out of the site's content" * site.dialect.links_are_urls
    if not corpus.is_built(path):
        return "leads to a page that the build leaves out"
    if link.style is LinkStyle.MARKDOWN and is_page_name(link.target.partition("#")[0]):
        if rule == "are dead" or (rule == "work if relative" and link.target.startswith("/")):
            return "names a source file, which the built site does not have"
        is_renamed = file_stem(path).lower() == "readme" and corpus.pages[path].routes[0].endswith(
            "index.html"
        )
        if rule == "are urls" and is_renamed and not is_navigation(source):
            return "names a README, which is built as index.html"
    return ""
