"""The sizes at which exact code takes another route. They change its speed, never its result."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    """Tests lower these, so that inputs small enough for brute force take every route."""

    few_numbers: int = 1024  # up to this many coordinates, objects are quicker than limbs
    spare_bits: int = 1 << 21  # a common denominator may always add this many bits to a set
    many_bytes: int = 1 << 22  # more bytes than these are not copied as floats
    cached_floats: int = 3 << 17  # this many floats fit the processor's cache
    many_points: int = 1 << 12  # from this many points on, their order matters
    kept_neighbours: int = 5  # the neighbours that a point remembers
    centre_pair_time: float = 0.01  # the microseconds of a search that pay for a pair of centres
    thread_time: float = 400  # the least microseconds of work that are worth another thread
    few_pairs_in_all: int = 64  # up to this many coordinates of pairs, brute force is the quickest
    setup_time: float = 400  # about the microseconds that it takes to set up either search


tuning = Tuning()
