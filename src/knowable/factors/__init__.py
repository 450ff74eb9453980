"""The factor study: numeric features against tradable returns, a date at a time."""
