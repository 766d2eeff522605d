"""What the model is told of the server. It is ready before any page is read."""

from itertools import islice

from graphwiki.errors import GraphwikiError
from graphwiki.reading.scan import top_sections
from graphwiki.server.live import LiveWiki
from graphwiki.settings import load_settings
from graphwiki.text import clipped, printable

_CLIENT_LIMIT = 2_048
_SECTIONS_NAMED = 15
_USAGE = """\
Consult it first for how things are meant to work, before querying live data or answering from memory, \
and cite the pages that you use.
- A question: search_wiki, then get_wiki_page for the best hit (or one heading of it).
- A question that spans pages: gather_context gives the material in one call.
- A term or an abbreviation: get_glossary_term.
- Getting your bearings, or "list all ...": list_wiki_sections.
- Everywhere a thing comes up: get_related_pages. How two things connect: find_path.
- Code: find_code_examples. Results with URLs to cite: search_docs.
- Broken links and orphans: lint_wiki.
If a reply says that a word is nowhere in the wiki, do not take its hits for an answer."""


def instructions(wikis: list[LiveWiki]) -> str:
    several = (
        f"Tools take an optional wiki argument; the default is {wikis[0].label}." if len(wikis) > 1 else ""
    )
    room = (_CLIENT_LIMIT - len(_USAGE) - len(several) - 10) // len(wikis) - 1
    return printable(
        "\n".join(filter(None, [*(_introduction(live, max(room, 60)) for live in wikis), several, _USAGE]))
    )


def _introduction(live: LiveWiki, room: int) -> str:
    label = f"{live.label}: " if live.label else ""
    try:
        root = live.folder.resolve()
        settings = load_settings(root, live.settings)
        names = list(islice(top_sections(root, settings.exclude), _SECTIONS_NAMED + 1))
    except GraphwikiError as error:
        return clipped(f"{label}This wiki cannot be opened. {error}", room)
    listed = ", ".join(names[:_SECTIONS_NAMED]) + (" and more" if len(names) > _SECTIONS_NAMED else "")
    sections = f" Its sections: {clipped(listed, room // 3)}." if names else ""
    return clipped(
        f'{label}Read-only access to the wiki "{settings.name}".{sections} {settings.instructions}', room
    )
