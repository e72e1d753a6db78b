"""The text of dbt models that several tools and workloads share."""

from collections.abc import Mapping

from benchmarks.data import Members, get_match_columns
from benchmarks.settings import ENGINE, SCHEMA

INCREMENTAL_FILTER = (
    "\n{% if hindsight.is_incremental() %} where loaded_at > (select max(loaded_at) from {{ this }}) {% endif %}"
)


def render_call(macro: str, **arguments: object) -> str:
    """A Jinja call of `macro` with the `arguments` that are not None."""
    rendered = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
    return f"{{{{ {macro}({rendered}) }}}}\n"


def render_table(select: str) -> str:
    return render_call("config", materialized="table") + select


def render_snapshot(name: str, select: str, **config: object) -> str:
    return f"{{% snapshot {name} %}}\n{render_call('config', **config)}{select}\n{{% endsnapshot %}}"


def build_lookups(dimensions: Mapping[str, Members], **fields: object) -> dict[str, dict[str, object]]:
    """The `lookups` argument for a fact over `define_sales`."""
    return {
        f"{name}_key": {"dimension": name, "match": get_match_columns(members, role), "at": "sold_at", **fields}
        for role, (name, members) in enumerate(dimensions.items())
    }


def render_incremental_fact(select: str, lookups: Mapping[str, object]) -> str:
    """A hindsight fact that reads the rows of `select` that are newer than its own."""
    header = render_call("hindsight.fact", unique_key="sale_id", lookups=lookups)
    indexes = render_call("config", indexes=[{"columns": ["loaded_at"]}]) if ENGINE == "postgres" else ""
    return header + indexes + select + INCREMENTAL_FILTER


def render_range_join(select: str, dimensions: Mapping[str, Members], uses_asof: bool = False) -> str:
    """The rows of `select` with the key of each hindsight dimension. A range join is quadratic in a hot key."""
    keys, joins = [], []
    for role, (name, members) in enumerate(dimensions.items()):
        conditions = [f"fact.{column} = {name}.{key}" for column, key in get_match_columns(members, role).items()]
        conditions.append(f"fact.sold_at >= {name}.valid_from")
        if not uses_asof:
            conditions.append(f"fact.sold_at < {name}.valid_to")
        keys.append(f"coalesce({name}.revision_key, -1) as {name}_key")
        joins.append(f"{'asof ' * uses_asof}left join {SCHEMA}.{name} as {name} on {' and '.join(conditions)}")
    return "\n".join([f"select fact.*, {', '.join(keys)}", f"from ({select}) as fact", *joins])
