"""Finding a tactic: replaying what a prover found, and trying without one."""
