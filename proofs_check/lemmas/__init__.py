"""Symbolic proofs, for all parameter values, of the algebra that the kernel rests on."""
