"""English words that say nothing of a page's subject."""

ENGLISH = frozenset(
    """
    a about also am an and any are as at be been being but by can could d did do does doing for from had has
    have having he her hers him his how i if in into is it its ll m may me might my of on or our ours please
    re s shall she should so some such t than that the their theirs them then there these they this those to
    us ve was we were what whats when where whether which while who whom whose why will with would you your
    yours
    """.split()  # noqa: SIM905
)
