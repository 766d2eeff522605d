from graphwiki.cli import main

main()
