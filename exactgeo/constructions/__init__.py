"""The worst-case inputs: widgets, their layout, and one module for each family."""
