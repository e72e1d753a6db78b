"""Checksums that are equal when two tools wrote the same rows, in any order and with any surrogate keys."""

from collections.abc import Iterable, Mapping

from benchmarks.data import Members
from benchmarks.jobs import Dimension, Fact, Model, Output, Parse
from benchmarks.settings import SCHEMA
from benchmarks.tool import Layout, Tool

Checksums = dict[str, tuple[int, str]]


def compute_checksums(tool: Tool, model: Model) -> Checksums:
    """The row count and checksum of each output of `model`."""
    checksums = {}
    for output in _list_outputs(tool, model):
        aggregate = tool.warehouse.checksum.format(", ".join(output.columns))
        ((row_count, checksum),) = tool.warehouse.execute(f"select count(*), {aggregate} from {output.source}")
        checksums[output.name] = (row_count, str(checksum))
    return checksums


def define_revisions_output(name: str, columns: list[str], layout: Layout) -> Output:
    """`columns` and the range of each revision in the table `name`."""
    bounds = [f"cast({bound} as timestamp)" for bound in (layout.valid_from, layout.valid_to)]
    return Output(name, [*columns, *bounds], f"{SCHEMA}.{name} where {layout.where}")


def define_fact_output(name: str, relation: str, dimensions: Mapping[str, Members], layout: Layout) -> Output:
    """The fact's rows, with each surrogate key replaced by its revision's business key and start."""
    columns, source = ["sale_id", "sold_at", "amount"], f"{relation} as fact"
    for alias, members in dimensions.items():
        columns += [f"{alias}.{column}" for column in members.key]
        columns.append(f"cast({alias}.{layout.valid_from} as timestamp)")
        source += f" left join {SCHEMA}.{alias} as {alias} on {alias}.{layout.surrogate_key} = fact.{alias}_key"
    return Output(name, columns, source)


def _list_outputs(tool: Tool, model: Model) -> Iterable[Output]:
    match model:
        case Parse():
            return []
        case Dimension():
            return _list_dimension_outputs(tool, model)
        case Fact(dimension=dimension):
            dimensions = dict.fromkeys(dimension.names, dimension.members)
            return [define_fact_output("fact", tool.get_relation("fct"), dimensions, Layout())]
    return model.outputs


def _list_dimension_outputs(tool: Tool, model: Dimension) -> list[Output]:
    """Range bounds are left out where they come from the clock."""
    layout, key = tool.layout, model.members.key
    columns = {"values": [*model.members.columns, f"{layout.valid_to} is null"]}
    if model.is_dated and layout.follows_source_time:
        bounds = [layout.valid_from] if model.option == "hard_deletes" else [layout.valid_from, layout.valid_to]
        columns["ranges"] = [*key, *(f"cast({bound} as timestamp)" for bound in bounds)]
    if model.option == "imported_key":
        columns["imported keys"] = [*key, f"cast({layout.imported_key} as bigint)"]
    source = f"{tool.get_relation(model.names[-1])} where {layout.where}"
    return [Output(name, expressions, source) for name, expressions in columns.items()]
