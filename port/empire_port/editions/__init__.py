"""The two editions that survive only as manuals. docs/editions.md sets them beside 2.0."""
