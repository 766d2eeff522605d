"""Builds immutable snapshots of a wiki: the cache, incremental updates and the watcher."""
