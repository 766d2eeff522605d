"""The sentence behind an edge."""

from graphwiki.graph.mentions import find_name, name_pattern
from graphwiki.graph.network import Network
from graphwiki.model import LinkStyle, Passage
from graphwiki.text import clipped, sentence_at


class Evidence:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._corpus = network.corpus
        self._resolver = network.corpus.resolver
        self._passages: dict[str, list[Passage]] = {}

    def _passages_of(self, path: str) -> list[Passage]:
        if path not in self._passages:
            self._passages[path] = self._corpus.passages(path)
        return self._passages[path]

    def of_edge(self, source: str, target: str) -> tuple[str, str]:
        """A heading in `source` and a sentence under it. Where there is no sentence, the target's summary."""
        kinds = self._network.successors[source][target]["kinds"]
        if source not in self._corpus.pages or "defines" in kinds:
            term = self._corpus.terms_by_node[target if "defines" in kinds else source]
            return term.heading, clipped(term.definition, 240)
        if "link" in kinds and (found := self._of_link(source, target)):
            return found
        return self.of_names(source, self._names_of(target)) if "mention" in kinds else ("", "")

    def of_names(self, path: str, names: list[str]) -> tuple[str, str]:
        passages = self._passages_of(path)
        if found := find_name(passages, names):
            return found[0].heading, sentence_at(found[0].prose, found[1])
        pattern = name_pattern(*names)
        for passage in passages:
            if match := pattern.search(text := f"{passage.heading}\n\n{passage.text}"):
                return passage.heading, sentence_at(text, match.start()).replace("```", "")
        return "", ""

    def _names_of(self, node: str) -> list[str]:
        if page := self._corpus.pages.get(node):
            return [name.partition(" (")[0] for name in (page.title, *page.aliases[:10])]
        return list(self._corpus.terms_by_node[node].names)

    def _of_link(self, source: str, target: str) -> tuple[str, str] | None:
        texts = next(
            outlink.text for outlink in self._corpus.outlinks[source] if outlink.target == target
        ).split("\n")
        passages = self._passages_of(source)
        for link in self._corpus.wiring(source).links:
            is_candidate = (
                link.text in texts and link.style != LinkStyle.RELATED and link.passage < len(passages)
            )
            if is_candidate and self._resolver.resolve(source, link).path == target:
                passage = passages[link.passage]
                position = passage.prose.find(link.text)
                return passage.heading, sentence_at(passage.prose, position) if position >= 0 else link.text
        return None
