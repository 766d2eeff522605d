"""What Claude Desktop starts, with the folders that the user picked."""

import sys

from graphwiki.cli import main

wiki, *sources = sys.argv[1:]
# For a picker that was left empty, the host passes nothing, an empty text or the placeholder itself.
picked = [folder for folder in sources if folder and not folder.startswith("${user_config.")]
sys.argv[1:] = ["serve", f"--wiki={wiki}", *(f"--sources={folder}" for folder in picked)]
main()
