"""Reading, listing and searching the sources of one snapshot."""

from graphwiki.corpus.corpus import Corpus
from graphwiki.corpus.lookup import find_place, pages_called
from graphwiki.corpus.sources import source_path, sources_called
from graphwiki.errors import BadRequestError
from graphwiki.search.engine import Engine
from graphwiki.store.snapshot import Snapshot
from graphwiki.store.store import Store


class SourceReader:
    """The readable sources are the pages of a corpus of their own, which is read when it is first needed."""

    def __init__(self, store: Store, snapshot: Snapshot) -> None:
        self._store, self._snapshot, self._wiki = store, snapshot, snapshot.corpus
        self._readable = snapshot.corpus.survey.source_texts.pages

    @property
    def corpus(self) -> Corpus:
        return self._store.sources_of(self._snapshot).corpus

    def engine_for(self, folder: str) -> Engine:
        if not self._readable:
            raise BadRequestError(f"{folder} has no Markdown or plain text to search.")
        return self._store.sources_of(self._snapshot, indexed=True).engine

    @property
    def withheld(self) -> frozenset[str]:
        is_hiding = self._wiki.survey.hides_unpublished and self._readable
        return self.corpus.pages_with("withheld") if is_hiding else frozenset()

    def path_meant_by(self, written: str) -> str | None:
        """That of the one readable source, if no page goes by the name too. A `#heading` is kept."""
        name, hash_, fragment = written.partition("#")
        paths = [each for each in sources_called(self._wiki, name) if each in self._readable]
        return paths[0] + hash_ + fragment if len(paths) == 1 and not pages_called(self._wiki, name) else None

    def places_to_grep(self, section: str) -> list[tuple[Corpus, str]]:
        """Without a section, all the pages and then all the sources."""
        if path := source_path(self._wiki, section):
            return [(self.corpus, find_place(self.corpus, path) if self._readable else "")]
        place = find_place(self._wiki, section)
        return [(self._wiki, place), *([(self.corpus, "")] if self._readable and not place else [])]
