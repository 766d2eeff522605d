- id: graphwiki-lint
  name: graphwiki lint
  description: Find broken links and dead anchors in Markdown.
  entry: graphwiki lint
  args: [.]
  language: python
  # Deleting or renaming one page breaks links in others, so the whole wiki is checked every time.
  pass_filenames: false
  always_run: true
