"""A commented config, drafted from a data file's columns."""
