"""Files to pages: scanning, frontmatter, Markdown and glossaries."""
