"""Results as the Markdown that both the model and the terminal read."""
