"""Choose the weights of the ranking signals, and measure them on each set with that set left out."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.common import empty_cache, header, questions, row
from graphwiki import Wiki
from graphwiki.search import weights
from graphwiki.search.signals import Signals

MOST_PAGES = 60
STEPS = np.arange(0, 0.55, 0.05)
WEIGHT_OF_PRACTICE = 0.4
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


def observe(labelled_set: Path) -> list[tuple]:
    """For each question: its leading pages' scores and signals, which of them are right, and how many are."""
    engine, observed = Wiki.open(labelled_set / "wiki")._indexed.engine, []
    for each in questions(labelled_set):
        ranker = engine.ranker(each["query"])
        ranker.rank(10, {}, use_graph=True)
        scores, signals = np.full(MOST_PAGES, -1e3), np.zeros((MOST_PAGES, len(Signals._fields)))
        right = np.zeros(MOST_PAGES)
        for number, (ranked, relevance, own) in enumerate(ranker.closer_look[:MOST_PAGES]):
            scores[number], signals[number] = ranked.name_match + relevance, own
            right[number] = ranked.path in each["relevant"]
        observed.append((scores, signals, right, len(each["relevant"])))
    return observed


def grouped(sets: list[Path]) -> dict[str, list[np.ndarray]]:
    """Practice sets, which are named WIKI.KIND, count as one set for each kind."""
    groups = defaultdict(list)
    for each in sets:
        groups[each.suffix or each.name] += observe(each)
    return {name: list(map(np.array, zip(*observed, strict=True))) for name, observed in groups.items()}


def ndcg(group: list[np.ndarray], chosen: np.ndarray) -> float:
    scores, signals, right, counts = group
    order = np.argsort(-(scores + signals @ chosen), axis=1, kind="stable")[:, :10]
    return np.mean(
        np.take_along_axis(right, order, 1) @ DISCOUNTS / np.cumsum(DISCOUNTS)[np.minimum(counts, 10) - 1]
    )


def fit(groups: dict[str, list[np.ndarray]]) -> np.ndarray:
    """One weight at a time, each to the middle of its best stretch, since single steps are mostly noise."""
    chosen = np.zeros(len(Signals._fields))
    for signal in [*range(len(chosen))] * 3:
        means = []
        for chosen[signal] in STEPS:
            means.append(
                sum(
                    ndcg(group, chosen) * (WEIGHT_OF_PRACTICE if name[0] == "." else 1)
                    for name, group in groups.items()
                )
            )
        chosen[signal] = STEPS[np.argmax(np.convolve(np.pad(means, 1, "edge"), [1, 1, 1], "valid"))]
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders that hold wiki/ and queries.jsonl")
    with empty_cache():
        report(grouped(parser.parse_args().sets))


def report(groups: dict[str, list[np.ndarray]]) -> None:
    print("Fitted on all:", dict(zip(Signals._fields, fit(groups).round(2).tolist(), strict=True)))
    used = np.array(weights.SIGNALS)
    header(
        "Set",
        "Questions",
        "No signals",
        "Fitted on the others",
        "As shipped",
        *(f"Without {name}" for name in Signals._fields),
    )
    for name, group in groups.items():
        others = fit({other: each for other, each in groups.items() if other != name})
        choices = (used * 0, others, used, *(used * (1 - one) for one in np.eye(len(used))))
        row(name, len(group[0]), *(f"{ndcg(group, chosen):.3f}" for chosen in choices))


if __name__ == "__main__":
    main()
