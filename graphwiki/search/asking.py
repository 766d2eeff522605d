"""The words that make a query a question or a request, and say nothing of its subject."""

import re

IN_CJK = re.compile(
    "为什么|為什麼|是什么|什么是|什么|什麼|怎么办|怎么样|怎么|怎麼|怎样|如何|是否|能否|有哪些|哪些|请问|[吗嗎呢](?![^\\W])"
    "|(?:とは何|とは|は何)?(?:ですか|ますか|でしょうか)|とは(?![^\\W])|どうすれば|どのように|なぜ"
)
"""Their pairs of letters would be rare terms."""

_IN_ENGLISH = re.compile(
    r"""(?ix) \b(?:
        how \s (?:long|often|many(?:\s times)?|much|far|soon|fast|quickly|frequently|big|large|exactly|come)
      | (?:explain|describe) (?= \s (?:how|what|why|when|the|to\s me)\b)
      | (?:you|please) \s (?:explain|describe)
      | (?:tell|show|give|help) \s me | (?:i|we) \s (?:need|want|like) \s to (?:\s (?:know|understand))?
      | is \s it \s possible | (?:a|any|best|easiest|right) \s way \s to | (?:i|we) \s (?:find|get)
      | what \s (?:happens|exactly|kinds?|sorts?) | differences? \s between | examples? \s of
      | (?:means?|stands? \s for|exists?|works?) (?= \W*+$)
    )\b"""
)
_QUESTION_WORD = re.compile(r"(?i)\b(?:how|what|which|why|where|when|can|could|is|are|does|do|me|i|please)\b")


def english_framing(text: str) -> set[str]:
    """Such as "long" in "how long", or "work" in "how do waves work"."""
    phrases = _IN_ENGLISH.findall(text) if _QUESTION_WORD.search(text) else ()
    return set(" ".join(phrases).lower().split())
