"""The edition interface, for every ruleset that plays on 2.0's records."""
