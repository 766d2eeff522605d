"""Search by meaning: passage embeddings from a small ONNX model. Needs the `semantic` extra."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import compress, islice
from pathlib import Path
from typing import Any, NamedTuple

from graphwiki.corpus.corpus import Corpus
from graphwiki.errors import BadRequestError
from graphwiki.process import usable_cores
from graphwiki.search.entries import windows
from graphwiki.search.ranker import Close, Closeness
from graphwiki.settings import DEFAULT_MODEL

try:
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation
except ImportError as error:
    raise BadRequestError(
        "Semantic search needs the semantic extra. "
        'In the folder of graphwiki\'s source, run: pip install ".[semantic]"'
    ) from error

Vectors = np.ndarray[Any, np.dtype[np.float32]]

_MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 224  # a window seldom has more, and time grows with the square of it
_PAGES_AT_A_TIME = 16
_CANDIDATES = 100
_UNRELATED_SIMILARITY = 0.2
_SAME_SUBJECT = 0.65


class Model:
    """A sentence encoder with mean pooling, from a folder or by its Hugging Face id."""

    def __init__(self, name: str) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(_model_file(name, ("tokenizer.json",))).compile()
            weights = _model_file(name, _MODEL_FILES)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # the three libraries share no base class
            raise BadRequestError(
                f"Cannot load the model {name!r} ({type(error).__name__}). Give a Hugging Face id that can "
                "be downloaded, or a folder with tokenizer.json and model.onnx or onnx/model.onnx."
            ) from error
        with open(weights, "rb") as file:
            self.id = hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def embed(self, texts: list[str]) -> list[Vectors]:
        """A text to a core. A batch needs padding, and a quantised model's vectors would depend on it."""
        encoded = self._tokenizer.encode_batch(texts, truncation=Truncation(max_length=_MOST_TOKENS))
        tokens = [list(compress(each.ids, each.attention_mask)) for each in encoded]
        if len(tokens) == 1:
            return [self._vector(tokens[0])]
        with ThreadPoolExecutor(usable_cores()) as threads:
            return list(threads.map(self._vector, tokens))

    def _vector(self, tokens: list[int]) -> Vectors:
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(
            None, {each.name: inputs[each.name] for each in self._session.get_inputs()}
        )
        summed = outputs[0][0].sum(axis=0)
        unit: Vectors = (summed / np.linalg.norm(summed)).astype(np.float32)
        return unit


def _model_file(model: str, names: tuple[str, ...]) -> str:
    if Path(model).is_dir():
        return str(next(file for name in names if (file := Path(model, name)).is_file()))
    attempts = [(name, is_local) for is_local in (True, False) for name in names]
    if model == DEFAULT_MODEL:  # its first file is known to exist, so is worth a download
        attempts.sort(key=lambda attempt: attempt[0] != names[0])
    for name, is_local in attempts:
        with suppress(OSError):
            return str(hf_hub_download(model, name, local_files_only=is_local))
    raise FileNotFoundError(model)


class _Matrix(NamedTuple):
    corpus: Corpus
    places: list[tuple[str, int]]
    vectors: Vectors


class Embeddings:
    """The vectors of one wiki. They are kept by content, so an edit costs only what it changed."""

    def __init__(self, model: Model, folder: Path | None) -> None:
        self._model = model
        self._database = str(folder / f"vectors-{model.id}.sqlite") if folder else ":memory:"
        self._lock = threading.Lock()
        self._pages: dict[str, tuple[bytes, Vectors]] = {}
        self._keys: dict[str, list[str]] = {}
        self._matrix: _Matrix | None = None

    def update(self, corpus: Corpus, progress: Callable[[str, int, int], None]) -> None:
        with self._lock:
            if self._matrix and self._matrix.corpus is corpus:
                return
            pages = {
                path: known
                for path, known in self._pages.items()
                if path in corpus.pages and known[0] == corpus.pages[path].digest
            }
            pending = [path for path in corpus.pages if path not in pages]
            for start in range(0, len(pending), _PAGES_AT_A_TIME):
                texts = {
                    path: list(_texts(corpus, path)) for path in pending[start : start + _PAGES_AT_A_TIME]
                }
                self._keys |= {path: list(map(_key, each)) for path, each in texts.items()}
                vectors = self._vectors({text for each in texts.values() for text in each})
                pages |= {
                    path: (corpus.pages[path].digest, np.array([vectors[text] for text in each]))
                    for path, each in texts.items()
                }
                progress("Embedding", start + len(texts), len(pending))
            if pending or len(pages) < len(self._pages):
                self._forget_all_but({key for path in pages for key in self._keys[path]})
            self._keys = {path: self._keys[path] for path in pages}
            places = [(path, row) for path, (_, rows) in pages.items() for row in range(len(rows))]
            if places:
                self._matrix = _Matrix(corpus, places, np.concatenate([rows for _, rows in pages.values()]))
                ends = np.cumsum([len(rows) for _, rows in pages.values()])
                views = np.split(self._matrix.vectors, ends[:-1])
                self._pages = {path: (pages[path][0], view) for path, view in zip(pages, views, strict=True)}

    def _vectors(self, texts: set[str]) -> dict[str, Vectors]:
        keys = {_key(text): text for text in texts}
        stored = self._execute(
            "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))",
            [(json.dumps(list(keys)),)],
        )
        vectors = {key: np.frombuffer(blob, dtype=np.float32) for key, blob in stored}
        missing = sorted(keys.keys() - vectors.keys(), key=lambda key: -len(keys[key]))
        if missing:
            vectors.update(zip(missing, self._model.embed([keys[key] for key in missing]), strict=True))
        self._execute(
            "INSERT OR REPLACE INTO vectors VALUES (?, ?)", [(key, vectors[key].tobytes()) for key in missing]
        )
        return {text: vectors[key] for key, text in keys.items()}

    def _forget_all_but(self, keys: set[str]) -> None:
        self._execute(
            "DELETE FROM vectors WHERE key NOT IN (SELECT value FROM json_each(?))",
            [(json.dumps(list(keys)),)],
        )

    def _execute(self, statement: str, rows: list[tuple[Any, ...]]) -> list[Any]:
        """Run a statement on the vector cache. A busy one is worked without, a damaged one started again."""
        try:
            with closing(sqlite3.connect(self._database)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
                return [found for row in rows for found in database.execute(statement, row)]
        except sqlite3.OperationalError:
            return []
        except sqlite3.DatabaseError:
            with suppress(OSError):
                Path(self._database).unlink()
            return []

    def closest(self, query: str, corpus: Corpus) -> Closeness | None:
        """None if there are no vectors yet."""
        matrix = self._matrix
        if matrix is None:
            return None
        similarities = matrix.vectors @ self._model.embed([query])[0]
        best = np.argsort(-similarities, kind="stable")[:_CANDIDATES]
        floor = max(_UNRELATED_SIMILARITY, float(similarities[best[-1]]) if len(best) == _CANDIDATES else 0.0)
        found: dict[str, Close] = {}
        for row in best[similarities[best] > floor]:
            path, place = matrix.places[row]
            if (
                path in corpus.pages
                and path not in found
                and corpus.pages[path].digest == matrix.corpus.pages[path].digest
            ):
                window, _ = next(islice(windows(corpus.passages[path]), place, None))
                strength = (similarities[row] - floor) / (similarities[best[0]] - floor)
                share = (similarities[row] - _UNRELATED_SIMILARITY) / (_SAME_SUBJECT - _UNRELATED_SIMILARITY)
                found[path] = Close(float(strength), window, min(float(share), 1.0))
        return found


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _texts(corpus: Corpus, path: str) -> Iterator[str]:
    title = corpus.pages[path].title
    for _, (passage, text) in windows(corpus.passages[path]):
        yield ". ".join(dict.fromkeys(filter(None, (title, passage.heading, text))))
