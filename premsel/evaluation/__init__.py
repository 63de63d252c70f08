"""Measuring rankers and slices on a library, and learning from what is measured."""
