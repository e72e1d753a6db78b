"""The workloads, in groups. Plans that begin with the same steps share a starting state."""

from benchmarks.jobs import Workload
from benchmarks.workloads import joins, loads, night, options, queries
from benchmarks.workloads.plans import Sizes


def build_groups(scale: float) -> dict[str, dict[str, Workload]]:
    sizes = Sizes(scale)
    groups = {
        "core": loads.build_core_workloads(sizes) | night.build_workloads(sizes),
        "shapes": loads.build_shape_workloads(sizes),
        "small": loads.build_small_workloads(),
        "growth": loads.build_growth_workloads(sizes),
        "dimension-options": options.build_dimension_workloads(sizes),
        "fact-options": options.build_fact_workloads(sizes),
        "joins": joins.build_workloads(sizes),
        "queries": queries.build_workloads(sizes),
    }
    return {**groups, "all": {name: workload for group in groups.values() for name, workload in group.items()}}
