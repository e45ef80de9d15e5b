"""The trusted part: standard library and gmpy2 only, with no floats."""
