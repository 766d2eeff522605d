"""Every number that decides the order of results. docs/ranking.md explains them."""

# 1. The query as a name
EXACT_TITLE = 100
PART_OF_TITLE = 50
QUESTION = 45
TAG = 40
TITLE_BY_SYNONYM = 35
HEADING = 30
RELATED_ENTRY = 25
BODY = 10
WITHIN_NAME_MATCH = 4
"""What the words can add to a name match: less than the smallest step between two kinds."""

# 2. The query as words. Fields are repeated in the indexed text, so they are summed before saturation.
TITLE_REPEATS_IN_PAGE = 3
TITLE_REPEATS_IN_PASSAGE = 1
HEADING_REPEATS = 2
WINDOW_CHARS = 1_500
PAGE_SHARE = 0.5
"""The rest of a page's score is that of its best passage."""

# A typed word weighs 1. Beside it:
WORD_PAIR = 0.4
QUOTED_PHRASE = 1.5
WORD_PART = 0.4
FRAMING = 0.6
SYNONYM = 0.22
COMPLETION = 0.3
COMPOUND = 0.5
STEM_OF_A_NAME = 0.7
OTHER_STEM = 0.6
CORRECTION = 0.8

NAMED_IN_QUERY = 0.5
"""Added for a page whose whole title is in the query, times the share of the query that it is."""

# 3. The graph
INBOUND_LINK_LIFT = 0.1
INDEX_PAGE = 0.85
CHANGELOG = 0.65
EMPTY_PAGE = 0.5
DEPRECATED = 0.6
SEEDS = 3
"""The best hits, which pass score on to their neighbours."""
SPREAD = 2.2
MOST_SPREAD = 0.95
BACKWARD_SPREAD = 0.3
"""For a neighbour that points to the hit, and is not pointed to."""

# 4. A closer look at the leading pages
PAGES_READ = 20
WINDOWS_READ = 12
SIGNALS = (0.3, 0.2, 0.2, 0.05, 0.2, 0.4)
"""Votes, sentence, title, opening, second hop and name."""
FAINTEST_VOTE = 0.15
UNREAD = 0.7
OTHER_FORM = 0.15
NAME_IN_TEXT = 0.3

# 5. Whether the wiki covers the query
WEAK_BELOW = 0.38
WEAK_IF_SHORT = 1.3
"""Added to that, divided by the number of words."""
FRAMING_IN_COVERAGE = 0.2
COVERED_BY_A_TITLE = 0.8
NEVER_WEAK = 0.75

# 6. Excerpts
EXCERPTS = ((700, 5), (400, 3), (250, 2), (150, 1))
"""For each hit in turn, its characters and the number of passages that they can come from."""
HITS_READ_WHOLE = 2
WORD_IN_TITLE = 0.5
WORD_IN_HEADING = 0.3
LONG_STATEMENT_CHARS = 1_000
FIRST_PASSAGE = 1.25
NAMED_SECTION = 1.3
LONG_PASSAGE_CHARS = 20_000
HEADING_ABOVE = 0.5
PASSAGE_AROUND = 0.5
AFTER_A_HEADING = 1.0
AFTER_A_LEAD_IN = 0.9
AFTER_A_STATEMENT = 0.75
AFTER_THE_TITLE = 2.0
CODE = 0.6
REFERRAL = 0.5
POINTER = 0.001
FAINT_STATEMENT = 0.12

# 7. Context
PAGES_CONSIDERED = 16
LARGEST_EXTRACT = 0.18
"""As a share of the whole. Others get less, by their value to this power:"""
SHRINK = 2
SMALLEST_EXTRACT = 380
LEAST_FOR_THE_BEST = 1_250
LATER_PAGE = 0.3
LATER_PASSAGE = 0.75
A_HOP_AWAY = 0.35

# With --semantic
MEANING = 0.3
MEANING_OF_MISSING_WORDS = 2.0
"""Added in proportion to the query's words that no page has."""
