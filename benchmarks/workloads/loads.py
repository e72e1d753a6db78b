"""Loads of one dimension or one fact with default arguments, at several sizes and shapes."""

from dataclasses import replace

from benchmarks.data import ELEVEN_MONTHS_AGO, MONTH_AGO, Members, Table, render_midnight
from benchmarks.jobs import Dimension, MaxOverhead, MaxTimeRatio, Parse, Plan, Step, Workload
from benchmarks.workloads.plans import DBT_TOOLS, Sizes, Star, plan_loads, plan_steps, plan_whole_table, require_speedup


def plan_late_rows(members: Members, year: Table, late_rows: Table) -> dict[str, Plan]:
    """No snapshot can insert a late row, so the peer is a rebuild from every row."""
    model = Dimension(members)
    rebuild = plan_steps(Step("rebuild", model, (year, late_rows)))
    return {**plan_loads(model, year, late_rows, tools=["hindsight"]), "rebuild": rebuild}


def plan_extracts(members: Members, day_count: int, peer: str) -> dict[str, Plan]:
    """A snapshot takes one extract a run."""
    step = Step("hindsight", Dimension(members, "extracts"), (members.define_extracts(day_count),))
    filters = [f"updated_at = {render_midnight(day)}" for day in range(day_count)] if peer == "snapshot" else ["true"]
    peer_steps = tuple(replace(step, tool=peer, where=where) for where in filters)
    return {"hindsight": plan_steps(step), peer: Plan((), peer_steps)}


def plan_daily_loads(members: Members, day_count: int) -> dict[str, Plan]:
    model, changes, plans = Dimension(members), members.define_daily_changes(day_count), {}
    for tool in DBT_TOOLS:
        days = [Step(tool, model, (changes,), f"updated_at = {render_midnight(day + 1)}") for day in range(day_count)]
        plans[tool] = plan_steps(Step(tool, model, (members.define_initial_rows(),)), *days)
    return plans


def build_core_workloads(sizes: Sizes) -> dict[str, Workload]:
    members, star = Members(sizes.key_count), Star(sizes.fact_count, Members(sizes.million))
    feed, initial_rows, day_count = Dimension(members), members.define_initial_rows(), sizes.scale_runs(30)
    keys, facts = f"{sizes.key_count:,} keys", f"{sizes.fact_count:,} facts"
    return {
        "first-load": Workload(
            f"First load, {keys}", plan_loads(feed, initial_rows), require_speedup(0.7, peer="snapshot")
        ),
        "by-value": Workload(
            f"Full extract compared by value, 1% of {keys} changed",
            plan_loads(Dimension(members, "sample"), initial_rows, members.define_next_day()),
            require_speedup(3, 1, "snapshot"),
        ),
        "by-time": Workload(
            f"Whole table with `effective_at`, 1% of {keys} changed",
            plan_whole_table(members),
            require_speedup(1.4, 1, "snapshot"),
        ),
        "changes-only": Workload(
            f"Only the changed 1% of {keys} delivered",
            plan_loads(feed, initial_rows, members.define_changes(1)),
            require_speedup(0.9, 1, "snapshot"),
        ),
        "backfill": Workload(
            f"{day_count} daily extracts of {sizes.key_count // 5:,} keys",
            plan_extracts(Members(sizes.key_count // 5), day_count, "snapshot"),
            require_speedup(10),
            compares_processes=True,
        ),
        "fact-first": Workload(
            f"First load, {facts} over {sizes.million:,} keys", star.plan_first_load(), require_speedup(1 / 1.25)
        ),
        "fact-idle": Workload(f"Nothing new, {facts}", star.plan_idle_run(), require_speedup(20)),
        "repair-1m": Workload(
            f"Repair, {facts}, 1% of keys backdated a month", star.plan_repair(MONTH_AGO), require_speedup(10, 5)
        ),
        "repair-11m": Workload(
            f"Repair, {facts}, 1% of keys backdated 11 months",
            star.plan_repair(ELEVEN_MONTHS_AGO),
            require_speedup(5, 5),
        ),
    }


def build_shape_workloads(sizes: Sizes) -> dict[str, Workload]:
    key_count, fact_count = sizes.key_count // 5, sizes.fact_count // 5
    revision_count, load_count = sizes.scale_rows(100_000), sizes.scale_runs(365)
    members, wide, daily = Members(key_count), Members(key_count // 2, width=100), Members(sizes.scale_rows(50_000))
    hot_star = Star(fact_count, members, hot_revisions=revision_count)
    stars = {
        "hot-key": (f"one key with {revision_count:,} revisions and a tenth of the facts", hot_star),
        "five-lookups": ("five lookups", Star(fact_count, members, lookup_count=5)),
    }
    workloads = {}
    for kind in ["text", "compound"]:
        keyed = Members(key_count, kind)
        workloads[f"{kind}-key"] = Workload(
            f"Whole table, 1% of {key_count:,} {kind} keys changed", plan_whole_table(keyed)
        )
        stars[f"{kind}-key"] = (f"{kind} keys", Star(fact_count, keyed))
    workloads |= {
        "wide": Workload(f"Whole table of 100 columns, 1% of {wide.count:,} keys changed", plan_whole_table(wide)),
        "late-rows": Workload(
            f"A row for 10% of {key_count:,} keys, nine in ten late",
            plan_late_rows(members, members.define_year(), members.define_late_rows()),
        ),
        "hot-key": Workload(
            f"Late rows for 1% of {key_count:,} keys, one with {revision_count:,} revisions",
            plan_late_rows(members, hot_star.year, members.define_changes(ELEVEN_MONTHS_AGO)),
        ),
        "extracts-365": Workload(
            f"365 daily extracts of {daily.count:,} keys", plan_extracts(daily, 365, "rebuild"), counts_history=True
        ),
        "after-365": Workload(
            f"The changed 1% of {key_count:,} keys, after {load_count} loads", plan_daily_loads(members, load_count)
        ),
    }
    for name, (shape, star) in stars.items():
        facts = f"{fact_count:,} facts, {shape}"
        workloads[f"{name}-fact"] = Workload(f"First load, {facts}", star.plan_first_load())
        workloads[f"{name}-repair"] = Workload(f"Repair a month back, {facts}", star.plan_repair(MONTH_AGO))
    return workloads


def build_small_workloads() -> dict[str, Workload]:
    members = Members(1000)
    tables = [members.define_initial_rows(), members.define_next_day()]
    return {
        "small-load": Workload(
            "Per model, ten models of 1,000 rows, 1% changed",
            plan_loads(Dimension(members, copies=10), *tables, tools=DBT_TOOLS),
            require_speedup(1 / 2),
        ),
        "parse": Workload(
            "Full parse, with the package and without",
            {tool: plan_steps(Step(tool, Parse())) for tool in ["hindsight", "rebuild"]},
            (MaxOverhead(1),),
            compares_processes=True,
        ),
    }


def build_growth_workloads(sizes: Sizes) -> dict[str, Workload]:
    row_count = min(1000, sizes.million)

    def build_workload(key_count: int, *targets: MaxTimeRatio) -> Workload:
        members = Members(key_count)
        tables = [members.define_initial_rows(), members.define_sparse_changes(row_count)]
        plans = plan_loads(Dimension(members), *tables, tools=DBT_TOOLS)
        return Workload(f"{row_count:,} changed rows into {key_count:,} keys", plans, targets)

    return {
        "thousand-rows": build_workload(sizes.million),
        "thousand-rows-10x": build_workload(sizes.million * 10, MaxTimeRatio(2, "thousand-rows")),
    }
