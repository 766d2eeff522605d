"""Reading and parsing a batch of files. This runs in worker processes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from msgspec import msgpack

from graphwiki.dialects.site import Site
from graphwiki.errors import LockedError, UnreadableError, panics_as_value_errors
from graphwiki.files import read_text
from graphwiki.links.names import link_key
from graphwiki.model import Page, Record
from graphwiki.reading.page import parse_page


class Parsed(Record, frozen=True):
    """A file's outcome: a page, a reason why not, or with neither a text that has not changed."""

    path: str
    digest: bytes = b""
    page: Page | None = None
    wiring_size: int = 0
    passages_size: int = 0
    link_keys: str = ""
    failure: str = ""
    is_locked: bool = False


@dataclass(frozen=True)
class ParseFiles:
    root: Path
    site: Site
    glossaries: tuple[str, ...]

    def __call__(self, files: list[tuple[str, bytes]]) -> tuple[bytes, bytes]:
        """Parse paths, each given with its last digest, leaving out those that are gone.

        Gives the encoded outcomes, and each page's encoded wiring and passages one after another.
        """
        bodies: list[bytes] = []
        outcomes = [parsed for path, digest in files if (parsed := self._parse(path, digest, bodies))]
        return msgpack.encode(outcomes), b"".join(bodies)

    def _parse(self, path: str, last_digest: bytes, bodies: list[bytes]) -> Parsed | None:
        try:
            text = read_text(self.root, path)
            digest = hashlib.sha1(
                text.text.encode() + bytes([text.bad_byte]), usedforsecurity=False
            ).digest()[:12]
            if digest == last_digest:
                return Parsed(path, digest)
            with panics_as_value_errors():
                page, wiring, passages = parse_page(path, text, self.site, self.glossaries)
            keys = {
                link_key(link.target.partition("#")[0]) for link in wiring.links if link.target[:1] != "#"
            }
            bodies += [msgpack.encode(wiring), msgpack.encode(passages)]
            return Parsed(
                path, digest, page, len(bodies[-2]), len(bodies[-1]), "\n".join(sorted(keys)) if keys else "-"
            )
        except FileNotFoundError:
            return None
        except UnreadableError as error:
            return Parsed(path, failure=str(error), is_locked=isinstance(error, LockedError))
        except Exception as error:  # one page that trips a parser must not take the wiki down
            return Parsed(path, failure=f"The file cannot be parsed: {error!r}.")
