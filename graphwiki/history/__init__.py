"""When files last changed, by git where there is a repository."""
