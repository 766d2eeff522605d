"""Findings: the rules, in one table, and the formats of a report."""
