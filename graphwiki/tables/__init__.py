"""Immutable maps on disk, which open without being read and change in proportion to the change."""
