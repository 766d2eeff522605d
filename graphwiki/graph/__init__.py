"""The graph: its edges and mentions, walks through it, connectivity and export."""
