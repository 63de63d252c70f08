"""The TPTP format."""
