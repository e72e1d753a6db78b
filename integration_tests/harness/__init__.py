"""Drives real dbt on a temporary project, against the engine that HINDSIGHT_ENGINE names."""

from harness.engines import ENGINE
from harness.project import ROOT, Outcome, Project

__all__ = ["ENGINE", "ROOT", "Outcome", "Project"]
