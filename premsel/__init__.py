"""Premise selection and automatic proofs for formal libraries. Start at `premsel.workspace`."""

__version__ = "0.1.0"
