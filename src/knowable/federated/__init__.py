"""WOE, IV and correlation between a party that holds features and one that holds labels."""
