"""Made-up wikis of any size, with words and links as unevenly spread as in real ones."""

import random
from itertools import accumulate
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_PAGES_PER_FOLDER = 100


def generate(root: Path, pages: int) -> list[str]:
    """Write the wiki, and return questions for it."""
    rng = random.Random(1)
    words = list(dict.fromkeys("".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(60_000)))
    frequencies = list(accumulate(1 / (rank + 10) for rank in range(len(words))))
    popularity = list(accumulate(1 / (rank + 10) for rank in range(pages)))

    def text(length: int) -> str:
        return " ".join(rng.choices(words, cum_weights=frequencies, k=length))

    questions = [text(rng.randint(2, 8)) for _ in range(100)]
    titles = [" ".join(rng.sample(words, 2)).title() for _ in range(pages)]
    paths = [f"part-{number // _PAGES_PER_FOLDER}/page-{number}.md" for number in range(pages)]
    for number, path in enumerate(paths):
        lines = [f"---\ntitle: {titles[number]}\ntags: [{rng.choice(words[:50])}]\n---"]
        for _ in range(3):
            near = min(pages - 1, number - number % _PAGES_PER_FOLDER + rng.randrange(_PAGES_PER_FOLDER))
            links = [
                f"[{titles[other]}](../{paths[other]})"
                for other in (near, *rng.choices(range(pages), cum_weights=popularity))
            ]
            lines += [f"## {text(3)}", f"{text(40)}. {text(30)} {links[0]}. {text(20)} {links[1]}."]
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("\n\n".join(lines) + "\n", encoding="utf-8")
    return questions
