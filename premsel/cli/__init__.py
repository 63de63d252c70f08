"""The `premsel` command."""
