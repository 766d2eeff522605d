"""What `Wiki` returns."""
