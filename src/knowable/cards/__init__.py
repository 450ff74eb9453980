"""A scorecard after its fit: cut-offs, freezing, scoring, PMML and monitoring."""
