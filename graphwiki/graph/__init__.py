"""The networkx graph: building it, mentions, traversals, connectivity and export."""
