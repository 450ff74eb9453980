"""Running stages through the cache, and the record of what ran. Imports no numerical library."""
