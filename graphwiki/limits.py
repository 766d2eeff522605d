"""What graphwiki refuses, set well above what real wikis hold."""

PAGE_BYTES = 10_000_000
YAML_CHARS = 100_000
TOML_CHARS = 8_000  # tomllib takes quadratic time on a long dotted key
FRONTMATTER_DEPTH = 20
FRONTMATTER_ITEMS = 1_000
TITLE_CHARS = 300
NAME_CHARS = 1_000
QUERY_CHARS = 10_000
RESULTS = 100
CONTEXT_CHARS = 50_000
REPLY_BYTES = 45_000
IMAGE_BYTES = 750_000  # a million as base64, which is the most that some clients take
EXPLORER_CHARS = 10_000_000
CONDITIONS = 20
GREP_SECONDS = 5
REQUEST_BYTES = 256_000
