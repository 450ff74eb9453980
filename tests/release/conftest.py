collect_ignore = ["card_1"]  # whose modules are a stored feature's code
