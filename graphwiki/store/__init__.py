"""Keeps snapshots in step with a folder: finding changes, the cache, workers and the watcher."""
