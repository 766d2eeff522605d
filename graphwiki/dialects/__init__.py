"""Each tool's rules for links and anchors. A new dialect is one file and one entry in `DIALECTS`."""

from graphwiki.dialects.docusaurus import DOCUSAURUS
from graphwiki.dialects.github import GITHUB, GITHUB_WIKI
from graphwiki.dialects.hugo import HUGO
from graphwiki.dialects.mdbook import MDBOOK
from graphwiki.dialects.mkdocs import MKDOCS
from graphwiki.dialects.obsidian import OBSIDIAN
from graphwiki.dialects.starlight import STARLIGHT

DIALECTS = {
    dialect.name: dialect
    for dialect in (MKDOCS, STARLIGHT, DOCUSAURUS, MDBOOK, HUGO, OBSIDIAN, GITHUB_WIKI, GITHUB)
}
"""In the order in which their markers are tried."""
