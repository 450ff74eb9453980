"""Formulas over a panel. The language is here, and loads no numerical library; `engine` computes."""
