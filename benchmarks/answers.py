"""How often the first reply shows the answer, and how well a question that the wiki lacks is told apart."""

import argparse
import json
import re
from pathlib import Path
from statistics import mean, median

from benchmarks.common import empty_cache, header, questions, row
from graphwiki import Wiki
from graphwiki.replies import search as replies
from graphwiki.stopwords import ENGLISH

SHARE_OF_WORDS = 0.7


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower())) - ENGLISH


def holds(text: str, wanted: set[str]) -> bool:
    return len(wanted & words(text)) >= SHARE_OF_WORDS * len(wanted)


def answerable(wiki: Wiki, labelled: list[dict], answers: dict[str, str]) -> list[dict]:
    """The questions whose own page holds their answer, each with the answer's words that it lacks itself."""
    with_words = ({**each, "wanted": words(answers[each["id"]]) - words(each["query"])} for each in labelled)
    return [
        each
        for each in with_words
        if each["wanted"] and any(holds(wiki.page(path).text, each["wanted"]) for path in each["relevant"])
    ]


def shown_by_search(wiki: Wiki, question: dict) -> tuple[bool, int]:
    reply = replies.search(wiki.name, question["query"], wiki.search(question["query"]), replies.USUAL_HITS)
    # What a hit's block has but for its title, heading and excerpt does not count.
    blocks = [block.split("\n") for block in reply.split("\n\n")]
    own = [
        " ".join([first.partition("** (")[0][3:], *(line for line in rest if line.startswith(">"))])
        for first, *rest in blocks
        if any(f"({path}" in first for path in question["relevant"])
    ]
    return holds(re.sub(r"\(?[Ll]ine \d+\)?:", "", " ".join(own)), question["wanted"]), len(reply)


def shown_by_context(wiki: Wiki, question: dict, chars: int) -> tuple[bool, int]:
    extracts = wiki.context(question["query"], chars)
    own = (
        f"{each.title} {each.heading} {each.text}" for each in extracts if each.path in question["relevant"]
    )
    return holds(" ".join(own), question["wanted"]), len(
        replies.context(wiki.name, question["query"], extracts, chars)
    )


def answers_shown(wiki: Wiki, asked: list[dict]) -> None:
    header("Call", f"Answer shown, of {len(asked)}", "Median characters")
    calls = {
        "search_wiki": [shown_by_search(wiki, each) for each in asked],
        "gather_context": [shown_by_context(wiki, each, 12_000) for each in asked],
        "gather_context, 4,000": [shown_by_context(wiki, each, 4_000) for each in asked],
    }
    for name, results in calls.items():
        row(name, f"{mean(shown for shown, _ in results):.0%}", f"{median(size for _, size in results):,.0f}")


def weak_results(wikis: dict[Path, Wiki]) -> None:
    header("Wiki", "Weak, of its own questions", "Weak, of the others' questions")
    for labelled_set, wiki in wikis.items():
        own = questions(labelled_set)
        others = [each for other in wikis if other != labelled_set for each in questions(other)[:100]]
        shares = (mean(wiki.search(each["query"]).is_weak for each in asked) for asked in (own, others))
        row(labelled_set.name, *(f"{share:.0%}" for share in shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="folders that hold wiki/ and queries.jsonl")
    parser.add_argument(
        "--answers", type=Path, help="JSON with the answer to each question of the first set, by id"
    )
    arguments = parser.parse_args()
    with empty_cache():
        wikis = {each: Wiki.open(each / "wiki") for each in arguments.sets}
        if arguments.answers:
            first, answers = arguments.sets[0], json.loads(arguments.answers.read_text("utf-8"))
            answers_shown(wikis[first], answerable(wikis[first], questions(first), answers))
        if len(wikis) > 1:
            weak_results(wikis)


if __name__ == "__main__":
    main()
