"""Premise selection and automatic proofs for formal libraries. Start at `premsel.workspace`."""
