"""Search by meaning, with the real model. It is downloaded on the first run."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from graphwiki import BadRequestError, Wiki
from graphwiki.settings import DEFAULT_MODEL
from tests.support import eventually, paths, run, write_files

needs_extra = pytest.mark.skipif(not find_spec("onnxruntime"), reason="the semantic extra is not installed")

PAGES = {
    "vet.md": "# Veterinarian\n\nSick puppies and kittens get medicine at the clinic.\n",
    "tax.md": "# Taxes\n\nFile the annual return before April.\n",
    "oven.md": "# Oven\n\nPreheat before baking bread.\n",
}
QUESTION = "my dog is ill"


@needs_extra
def test_a_page_that_shares_no_word_is_found(open_wiki):
    assert not open_wiki(PAGES).search(QUESTION)
    wiki = open_wiki(PAGES, semantic=True)
    assert paths(wiki.search(QUESTION)) == ["vet.md"]
    assert wiki.search("preheat")[0].path == "oven.md"


@needs_extra
def test_meaning_beats_an_incidental_word(open_wiki):
    wiki = open_wiki(
        PAGES | {"bolt.md": "# Bolts\n\nAn ill fitting bolt strips its thread.\n"}, semantic=True
    )
    assert wiki.search("my dog feels ill and needs a doctor")[0].path == "vet.md"


@needs_extra
def test_vectors_are_cached_by_content(make_wiki, monkeypatch):
    from graphwiki.search.semantic import Model

    Wiki.open(root := make_wiki(PAGES), semantic=True).prepare()
    embedded, embed = [], Model.embed
    monkeypatch.setattr(Model, "embed", lambda model, texts: embedded.extend(texts) or embed(model, texts))
    (root / "vet.md").rename(root / "moved.md")
    write_files(root, {"new.md": "Fresh text."})
    assert paths(Wiki.open(root, semantic=True).search(QUESTION)) == ["moved.md"]
    assert embedded == ["new. Fresh text.", QUESTION]


@needs_extra
def test_keywords_answer_until_the_vectors_are_built(open_wiki):
    wiki = open_wiki(PAGES, semantic=True)
    wiki.prepare(vectors=False)
    hits = wiki.search("preheat")
    assert paths(hits) == ["oven.md"]
    assert "still being prepared" in hits.notes[0]


@needs_extra
def test_the_server_embeds_in_the_background_and_follows_edits(make_wiki, cache, tmp_path):
    from huggingface_hub import hf_hub_download

    from tests.support import connected, server_process

    (model := tmp_path / "model").mkdir()
    for name in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(hf_hub_download(DEFAULT_MODEL, name), model)
    root = make_wiki(PAGES)
    assert "vet.md" in run("search", QUESTION, "-w", root, "--semantic").stdout
    with connected(server_process(cache, root, "--model", model)) as session:
        eventually(lambda: "vet.md" in session.call("search_wiki", query=QUESTION))
        write_files(root, {"rain.md": "Bring an umbrella when storms are forecast."})
        eventually(lambda: "rain.md" in session.call("search_wiki", query="wet weather"))


@needs_extra
def test_a_missing_model_says_what_is_needed(open_wiki, tmp_path):
    with pytest.raises(BadRequestError, match=r"tokenizer\.json and model\.onnx"):
        open_wiki(PAGES, semantic=str(tmp_path))


def test_without_the_extra_it_says_what_to_install():
    script = "import sys; sys.modules['onnxruntime'] = None; from graphwiki.cli import main; main()"
    command = [sys.executable, "-c", script, "search", "x", "--sample", "--semantic"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 2
    assert 'pip install ".[semantic]"' in result.stderr
