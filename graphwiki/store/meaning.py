"""Keeping a wiki's vectors, for search by meaning, in step with its snapshots."""

from graphwiki.corpus.corpus import Corpus
from graphwiki.search.ranker import Closeness
from graphwiki.settings import DEFAULT_MODEL
from graphwiki.store.store import Store


class MeaningSearch:
    def __init__(self, model: bool | str, store: Store) -> None:
        """`model` is an id or a folder, or True for the default."""
        from graphwiki.search.semantic import Embeddings, Model

        loaded = Model(model if isinstance(model, str) else DEFAULT_MODEL)
        try:
            self._embeddings = Embeddings(loaded, store.cache.folder())
        except OSError:
            self._embeddings = Embeddings(loaded, None)
        self._report = store.progress
        self._done = ""
        self._waits_for_vectors = True

    def _progress(self, stage: str, done: int, total: int) -> None:
        self._done = f" ({done:,} of {total:,} pages)"
        self._report(stage, done, total)

    def prepare(self, corpus: Corpus, *, now: bool) -> None:
        """Build the vectors now. Either way, searches no longer wait for them."""
        self._waits_for_vectors = False
        if now:
            self._embeddings.update(corpus, self._progress)

    def closest(self, query: str, corpus: Corpus) -> Closeness | str:
        """While the vectors are being built, a note that says so."""
        if self._waits_for_vectors:
            self._embeddings.update(corpus, self._progress)
        closest = self._embeddings.closest(query, corpus)
        waiting = f"Search by meaning is still being prepared{self._done}, so only the words were matched."
        return waiting if closest is None else closest
