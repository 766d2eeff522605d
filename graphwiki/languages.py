"""Which language a text is in, by its script and its commonest words."""

import re
from collections import Counter
from itertools import chain

STEMMED = {
    "ar": "arabic", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish", "ta": "tamil", "tr": "turkish",
}  # fmt: skip
"""The languages that have a stemmer, by their codes."""
COMPOUNDING = ("danish", "dutch", "finnish", "german", "hungarian", "norwegian", "swedish")

_COMMON_WORDS = {
    "english": "the of and to is in that for it with are this you be on as or can how what which when a i"
    " do does was at",
    "danish": "og at det er en til på med af ikke som der den for kan hvordan hvad jeg fra ved et hvis efter",
    "dutch": "de het een en van is dat niet voor met op zijn wordt je aan ook hoe wat ik naar kan worden in",
    "finnish": "ja on ei että se kun tai ovat myös mutta kanssa jos miten mikä kuinka voi tämä joka",
    "french": "le la les des est et un une du de dans pour que qui sur pas avec vous au comment je ce en",
    "german": "der die das und ist nicht ein eine mit für von zu den auf wird im dem sie wie ich was in",
    "hungarian": "a az és hogy nem egy van meg vagy de csak ez hogyan mi kell már lehet ha",
    "italian": "il la di che è e un una per non con del della sono gli le come si nel alla cosa i in dei",
    "norwegian": "og å det er en til på med av ikke som den for kan hvordan hva jeg fra ved et hvis etter",
    "portuguese": "o a os as de do da que não é e um uma para com em no na são como se por dos ao eu",
    "romanian": "și de la în este un o cu pentru nu care pe să sunt din cum ce mai sau",
    "spanish": "el la los las de del que no es y un una para con en se por son cómo qué al como a puedo",
    "swedish": "och att det är en till på med av inte som den för kan hur vad jag från ett om efter",
    "turkish": "ve bir bu için ile de da değil olarak nasıl nedir mi veya gibi daha çok olan her",
}
_SCRIPTS = {
    "japanese": "\u3041-\u30fa",
    "korean": "\uac00-\ud7af",
    "chinese": "\u4e00-\u9fff",
    "russian": "\u0400-\u04ff",
    "greek": "\u0370-\u03ff",
    "arabic": "\u0620-\u06d3",
    "hebrew": "\u05d0-\u05ea",
    "hindi": "\u0900-\u097f",
    "tamil": "\u0b80-\u0bff",
    "thai": "\u0e00-\u0e7f",
}
_NEIGHBOURS = {"russian": ("ukrainian", "[іїєґ]"), "arabic": ("persian", "[پچژگی]")}
"""Another language in the same script, with the letters that give it away."""

NAMES = (*_COMMON_WORDS, *_SCRIPTS, *(name for name, _ in _NEIGHBOURS.values()))

_SPEAKERS = {
    word: [language for language, words in _COMMON_WORDS.items() if word in words.split()]
    for word in " ".join(_COMMON_WORDS.values()).split()
}
_IN_SCRIPT = {language: re.compile(f"[{letters}]") for language, letters in _SCRIPTS.items()}
_LATIN_LETTER = re.compile("[a-z]")
_SHARE_OF_A_SCRIPT = 0.2
"""Technical prose in any script is full of Latin names."""
_FEWEST_WORDS = 2


def common_words(language: str) -> list[str]:
    return _COMMON_WORDS.get(language, "").split()


def language_of(text: str) -> str:
    """In lower case, or "" where the text does not show it."""
    text = text.lower()
    if not text.isascii() and (language := _by_script(text)):
        return language
    # Each word counts once, since code repeats such names as `de` and `i`.
    votes = Counter(chain.from_iterable(map(_SPEAKERS.__getitem__, _SPEAKERS.keys() & text.split())))
    (best, most), (_, next_most), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    return best if most >= _FEWEST_WORDS and most > next_most else ""


def _by_script(text: str) -> str:
    if not re.search("[\u0370-\u1fff\u3041-\ud7af]", text):
        return ""
    counts = {language: len(letter.findall(text)) for language, letter in _IN_SCRIPT.items()}
    language = max(counts, key=counts.__getitem__)
    if counts[language] < _SHARE_OF_A_SCRIPT * len(_LATIN_LETTER.findall(text)) or not counts[language]:
        return ""
    if language == "chinese" and counts["japanese"]:
        return "japanese"
    neighbour, letters = _NEIGHBOURS.get(language, ("", ""))
    return neighbour if letters and re.search(letters, text) else language
