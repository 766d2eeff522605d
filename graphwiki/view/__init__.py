"""Pictures of a wiki: the explorer page here, and the notebook's figures in `graphwiki.view.plots`."""

from graphwiki.view.explorer import explorer_page

__all__ = ["explorer_page"]
