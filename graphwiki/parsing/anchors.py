"""The ids of one page, made as its dialect makes them."""

import re

from graphwiki.dialects.dialect import Dialect
from graphwiki.dialects.syntax import LABEL
from graphwiki.text import one_line

_ATTRIBUTE_LIST = re.compile(r"\{:?\s*+(?:[#.]|[\w-]++=)[^{}\0]*+\}")
_EXPLICIT_ID = re.compile(r"""(?:[{:\s]#|\bid=["']?)([^\s"'{}]++)""")
_BLOCK_ID = re.compile(r"(?<!\w)\^[A-Za-z0-9-]++(?=[ |]*+$)", re.MULTILINE)


def _with_dashes(text: str, code_spans: list[str]) -> str:
    pattern = "|".join([*map(re.escape, code_spans), "(---?)"])
    return re.sub(
        pattern, lambda match: {"--": "\N{EN DASH}", "---": "\N{EM DASH}"}.get(match[1], match[0]), text
    )


class Anchors:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._repeats: dict[str, int] = {}
        self.ids: list[str] = []
        self.labels: list[str] = []
        """The ids that are meant for other pages too."""

    def add(self, id_: str) -> None:
        if id_.startswith(LABEL):
            self.labels.append(id_ := id_.removeprefix(LABEL))
        self.ids.append(id_)

    def add_heading(self, written: str, source: str) -> tuple[str, str]:
        """Take a heading's rendered text, and give its title and its id. `source` is its line as typed."""
        attributes = _ATTRIBUTE_LIST.search(written) if written.rstrip().endswith("}") else None
        explicit = attributes and _EXPLICIT_ID.search(attributes[0])
        title = (
            written[: attributes.start()]
            if attributes and (explicit or self._dialect.explicit_ids)
            else written
        )
        if explicit and self._dialect.explicit_ids:
            self.ids.append(explicit[1])
            return one_line(title), explicit[1]
        if self._dialect.explicit_ids:
            written = title.strip()
        if self._dialect.smart_dashes and "--" in written:
            written = _with_dashes(written, re.findall("`([^`]++)`", source))
        anchor = self.add_slug(written.strip())
        if written != written.strip():
            # Tools differ on the space that an image or a tag leaves at a heading's edge.
            self.ids.append(self._dialect.slug(written))
        return one_line(title), anchor

    def add_slug(self, text: str) -> str:
        slug = anchor = self._dialect.slug(text.replace("\n", " "))
        while anchor in self._repeats or not (anchor or self._dialect.repeat_separator == "-"):
            self._repeats[slug] = self._repeats.get(slug, 0) + 1
            anchor = f"{slug}{self._dialect.repeat_separator}{self._repeats[slug]}"
        self._repeats[anchor] = 0
        self.ids.append(anchor)
        return anchor

    def take_from(self, prose: str) -> str:
        """Collect the `^block` and `{#id}` markers in a piece of prose, and give it back without them."""
        if "^" in prose:
            self.ids += _BLOCK_ID.findall(prose)
            prose = _BLOCK_ID.sub("", prose)
        if self._dialect.explicit_ids and "{" in prose:
            self.ids += _EXPLICIT_ID.findall(" ".join(_ATTRIBUTE_LIST.findall(prose)))
            prose = _ATTRIBUTE_LIST.sub("", prose)
        return prose
