"""Each tool's rules for links and anchors. A new dialect is one file and one entry in `DIALECTS`."""

from graphwiki.dialects.azure import AZURE
from graphwiki.dialects.docfx import DOCFX
from graphwiki.dialects.docusaurus import DOCUSAURUS
from graphwiki.dialects.gitbook import GITBOOK
from graphwiki.dialects.github import GITHUB, GITHUB_WIKI
from graphwiki.dialects.hugo import HUGO
from graphwiki.dialects.jekyll import JEKYLL
from graphwiki.dialects.logseq import LOGSEQ
from graphwiki.dialects.mdbook import MDBOOK
from graphwiki.dialects.mintlify import MINTLIFY
from graphwiki.dialects.mkdocs import MKDOCS
from graphwiki.dialects.myst import MYST
from graphwiki.dialects.nextra import NEXTRA
from graphwiki.dialects.obsidian import OBSIDIAN, QUARTZ
from graphwiki.dialects.starlight import STARLIGHT
from graphwiki.dialects.vitepress import VITEPRESS

DIALECTS = {
    dialect.name: dialect
    for dialect in (
        MKDOCS, STARLIGHT, DOCUSAURUS, VITEPRESS, NEXTRA, MINTLIFY, MDBOOK, HUGO, MYST, DOCFX, GITBOOK,
        QUARTZ, LOGSEQ, OBSIDIAN, JEKYLL, AZURE, GITHUB_WIKI, GITHUB,
    )
}  # fmt: skip
"""In the order in which their markers are tried."""
