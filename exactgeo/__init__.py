"""Exact ICP and k-means, their worst-case inputs, and certificates for them."""

from exactgeo.audit.divergence import audit_icp_run, audit_kmeans_run
from exactgeo.audit.fixed_points import audit_icp, audit_kmeans
from exactgeo.certificates import Certificate, NotCertified, certify
from exactgeo.constructions.icp_chain import ResetChain
from exactgeo.constructions.regions import Region, Trigger
from exactgeo.constructions.registry import FAMILIES
from exactgeo.constructions.widgets import (
    Ballast,
    Chain,
    LinearShifter,
    Redirector,
    ResetWidget,
    Summary,
)
from exactgeo.display import show, stepper
from exactgeo.errors import InputError, LimitError
from exactgeo.files.reading import read_points
from exactgeo.points import Point, PointSet, centroid
from exactgeo.runs.algorithms import icp, icp_steps, kmeans, kmeans_steps
from exactgeo.runs.seeding import choose_centers
from exactgeo.sizes import limits
from exactgeo.suite.registry import verify
from exactgeo.sweep.smooth import certified_radius, smooth
from exactgeo.workbench.construction import Construction, build

__all__ = [
    "FAMILIES",
    "Ballast",
    "Certificate",
    "Chain",
    "Construction",
    "InputError",
    "LimitError",
    "LinearShifter",
    "NotCertified",
    "Point",
    "PointSet",
    "Redirector",
    "Region",
    "ResetChain",
    "ResetWidget",
    "Summary",
    "Trigger",
    "audit_icp",
    "audit_icp_run",
    "audit_kmeans",
    "audit_kmeans_run",
    "build",
    "centroid",
    "certified_radius",
    "certify",
    "choose_centers",
    "icp",
    "icp_steps",
    "kmeans",
    "kmeans_steps",
    "limits",
    "read_points",
    "show",
    "smooth",
    "stepper",
    "verify",
]
