"""The colours of clusters and sections, so that the explorer and the notebook agree."""

PALETTE = (
    "#3d84e0",
    "#ee8a2b",
    "#24a87c",
    "#a46be0",
    "#e06aa6",
    "#28b4cf",
    "#c9ad1d",
    "#9c6f4e",
    "#86b83b",
    "#5d5fc9",
)
"""Each shows on white and on near black. None is red, which marks what is broken."""
GREY = "#98a1ae"
RED = "#e5383b"
TOP_SECTION = "(top)"
