"""The HOL Light format."""
