"""What goes wrong on Windows. Where another system can show the fault too, the test runs there as well."""

import os
from pathlib import Path, PureWindowsPath

import pytest

from graphwiki import BadRequestError, Wiki
from graphwiki.files import os_path
from graphwiki.search import bm25
from graphwiki.settings import folder_name
from tests.support import paths, write_files


@pytest.mark.parametrize(
    ("root", "name"), [("D:\\", "D:"), ("\\\\files\\wiki\\", "wiki"), ("D:\\wms", "wms")]
)
def test_the_top_of_a_drive_or_a_share_has_a_name(root, name):
    assert folder_name(PureWindowsPath(root)) == name


def test_an_absolute_path_inside_the_wiki_reads_the_page(open_wiki):
    wiki = open_wiki({"a b/c.md": "# C\n\n## D\n\nsaffron"})
    file = wiki.root / "a b" / "c.md"
    assert {wiki.page(name).path for name in (str(file), file.as_posix(), file.as_uri())} == {"a b/c.md"}
    assert wiki.page(f"{file}#D").text == "## D\n\nsaffron"
    with pytest.raises(BadRequestError, match="outside the wiki"):
        wiki.page(str(wiki.root.parent / "c.md"))


def test_a_path_over_260_characters_is_served(make_wiki):
    root, path = make_wiki({"a.md": "x"}), "/".join(["long-folder-name-" * 4] * 4) + "/page.md"
    write_files(Path(os_path(root)), {path: "saffron"})
    wiki = Wiki.open(root)
    assert (paths(wiki.search("saffron")), wiki.page(path).text) == ([path], "saffron")
    assert os.name != "nt" or os_path(root, path).startswith("\\\\?\\")


def test_a_commit_that_is_denied_is_tried_again(open_wiki, monkeypatch):
    class Denied:
        def __init__(self, writer):
            self.writer, self.denials = writer, 2

        def commit(self):
            self.denials -= 1
            if self.denials >= 0:
                raise ValueError("Access is denied. (os error 5)")
            self.writer.commit()

    monkeypatch.setattr(bm25, "_commit", lambda writer, real=bm25._commit: real(Denied(writer)))
    assert paths(open_wiki({"a.md": "saffron"}).search("saffron")) == ["a.md"]
