"""Exact judgement of what a floating-point tool returned."""
