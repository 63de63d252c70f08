"""Rankers and the index that they share. Nothing here sees a term or a name."""
