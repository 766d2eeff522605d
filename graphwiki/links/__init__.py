"""One resolver: a written link to a page, an anchor or a problem."""
