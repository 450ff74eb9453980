"""Computes checked formulas with compiled kernels."""
