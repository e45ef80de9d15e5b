"""Exact ICP and k-means, their worst-case inputs, and certificates for them."""

from exactgeo.errors import InputError, LimitError
from exactgeo.files.reading import read_points
from exactgeo.points import Point, PointSet, centroid
from exactgeo.runs.algorithms import icp, icp_steps, kmeans, kmeans_steps
from exactgeo.runs.seeding import choose_centers
from exactgeo.sizes import limits

__all__ = [
    "InputError",
    "LimitError",
    "Point",
    "PointSet",
    "centroid",
    "choose_centers",
    "icp",
    "icp_steps",
    "kmeans",
    "kmeans_steps",
    "limits",
    "read_points",
]
