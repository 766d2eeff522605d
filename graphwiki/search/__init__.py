"""Terms, the index, ranking and excerpts."""
