"""The notebook, executed, and the pictures that it calls for."""

import io
import json
import re
from pathlib import Path

import pytest

from graphwiki import Wiki

MISSING = "the notebook extra is not installed"
for module in ("ipykernel", "matplotlib", "pandas"):
    pytest.importorskip(module, reason=MISSING)
nbclient = pytest.importorskip("nbclient", reason=MISSING)
nbformat = pytest.importorskip("nbformat", reason=MISSING)

from matplotlib.text import Text  # noqa: E402

from graphwiki.view import plots  # noqa: E402

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "connectivity.ipynb"
PICTURES = 8
TITLES = ["</script><img onerror=x>", 'a"] --> b', r"$\oops{$ and $5", "入库流程", "_under \U0010fffd"]
HOSTILE = {
    f"${number % 2}_^$/{number}.md": f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n"
    f"On to the [next](../${following % 2}_^$/{following}.md), or to [nothing](gone.md).\n"
    for number, title in enumerate(TITLES)
    for following in [(number + 1) % len(TITLES)]
}


def committed():
    return nbformat.read(NOTEBOOK, as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def shown(notebook, mime_type):
    return [output.data[mime_type] for output in outputs(notebook) if mime_type in output.get("data", {})]


def executed(folder=None):
    """The notebook after a run, on `folder` by a change to one line."""
    notebook = committed()
    if folder:
        (cell,) = (cell for cell in notebook.cells if cell.source.startswith("wiki = "))
        cell.source = f"wiki = Wiki.open({str(folder)!r})\n" + cell.source.partition("\n")[2]
    nbclient.NotebookClient(notebook, timeout=120).execute()
    return notebook


def texts(figure):
    figure.savefig(io.BytesIO())
    return [text.get_text() for text in figure.findobj(Text)]


def test_it_is_committed_with_its_pictures_and_no_local_path():
    notebook = committed()
    assert len(shown(notebook, "image/png")) == PICTURES
    for output in outputs(notebook):
        output.get("data", {}).pop("image/png", None)
    assert not re.findall(r"(?<![\w/.])/\w+/\w+|\b[A-Z]:\\\\", json.dumps(notebook))


@pytest.mark.parametrize(
    "files",
    [None, {"a.md": "# Alpha\n", "b.md": "# Beta\n"}, {"only.md": "# Only\n"}],
    ids=["sample", "no links", "one page"],
)
def test_it_runs_without_a_warning(files, make_wiki):
    notebook = executed(files and make_wiki(files))
    assert len(shown(notebook, "image/png")) == PICTURES
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []


def test_hostile_titles_stay_text_in_its_tables(make_wiki):
    notebook = executed(make_wiki(HOSTILE))
    tables = shown(notebook, "text/html")
    assert len(shown(notebook, "image/png")) == PICTURES
    assert any("&lt;/script&gt;&lt;img onerror=x&gt;" in table for table in tables)
    for table in tables:
        assert "<img" not in table
        assert "tex2jax_ignore" in table or "$" not in table.replace("<span>$</span>", "")


@pytest.mark.filterwarnings("error:Glyph")
def test_hostile_titles_stay_text_in_the_pictures(make_wiki):
    wiki = Wiki.open(make_wiki(HOSTILE))
    for plot in (plots.central, plots.clusters):
        assert {*TITLES[:3], "_under □"} <= set(texts(plot(wiki)))
    for plot in (plots.sections, plots.section_links):
        assert "$1_^$" in texts(plot(wiki))
    assert TITLES[2] in texts(plots.chains(wiki, wiki.path(TITLES[1], TITLES[3])))


def test_the_bars_are_the_numbers_that_the_library_gives(make_wiki):
    def lengths(figure):
        return [bar.get_width() for bar in figure.axes[0].patches]

    wiki = Wiki.sample()
    assert lengths(plots.sections(wiki)) == list(wiki.info().sections.values())
    assert lengths(plots.central(wiki, 5)) == [page.score for page in wiki.connectivity.central[:5]]
    assert sum(lengths(plots.depths(wiki))) == wiki.info().pages
    assert lengths(plots.problems(Wiki.open(make_wiki(HOSTILE)))) == [len(TITLES), 0, 0, 0, 0, 0]


def test_the_grid_runs_from_row_to_column(make_wiki):
    wiki = Wiki.open(make_wiki({"a/1.md": "Go and read [this](../b/2.md) as well.", "b/2.md": "The end."}))
    (axes,) = plots.section_links(wiki).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["a", "b"]
    assert axes.images[0].get_array().tolist() == [[0, 1], [0, 0]]
