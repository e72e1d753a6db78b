"""The same job written several ways in dbt: with hindsight, as a snapshot, as a table and as an incremental model."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.dbt_project import SELECT, DbtProject
from benchmarks.jobs import Dimension, DimensionOption, Fact, Model
from benchmarks.settings import ENGINE, ROOT, SCHEMA, digest
from benchmarks.templates import build_lookups, render_call, render_incremental_fact, render_range_join, render_snapshot
from benchmarks.tool import Layout

PACKAGE_PATHS = ["dbt_project.yml", "macros", "models", "seeds", "snapshots", "analyses", "tests"]
OPTION_ARGUMENTS: dict[DimensionOption, dict[str, object]] = {
    "full_history": {"full_history": True},
    "hard_deletes": {"hard_deletes": True},
    "imported_key": {"imported_key": "legacy_key"},
    "scoped_extracts": {"full_extracts": "region"},
    "changed_at": {"changed_at": "changed_at"},
}


@cache
def hash_macros() -> str:
    return digest([path.read_text() for path in sorted((ROOT / "macros").rglob("*.sql"))])


class Hindsight(DbtProject):
    name = "hindsight"
    layout = Layout(
        valid_to="case when not is_current then valid_to end", where="revision_key <> -1", imported_key="revision_key"
    )

    def get_version(self) -> str:
        return f"macros {hash_macros()}, {super().get_version()}"

    def create_directory(self, model: Model) -> Path:
        directory = super().create_directory(model)
        package = directory / "dbt_packages" / "hindsight"
        package.mkdir(parents=True, exist_ok=True)
        for path in PACKAGE_PATHS:
            if (ROOT / path).exists() and not (package / path).is_symlink():
                (package / path).symlink_to(ROOT / path)
        (directory / "packages.yml").write_text(json.dumps({"packages": [{"local": str(ROOT)}]}))
        return directory

    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        if isinstance(model, Fact):
            return {**self.render_files(model.dimension), "models/fct.sql": self._render_fact(model)}
        arguments: dict[str, object] = {
            "key": model.members.key,
            "effective_at": "updated_at" if model.is_dated else None,
            "full_extracts": model.source == "extracts" or None,
        }
        if model.option:
            arguments |= OPTION_ARGUMENTS[model.option]
        return {f"models/{name}.sql": render_call("hindsight.dimension", **arguments) + SELECT for name in model.names}

    @staticmethod
    def _render_fact(model: Fact) -> str:
        dimensions = dict.fromkeys(model.dimension.names, model.dimension.members)
        lookups = build_lookups(dimensions, unmatched="hold") if model.option == "hold" else build_lookups(dimensions)
        match model.option:
            case "is_deleted":
                header = render_call("hindsight.fact", unique_key="sale_id", is_deleted="is_deleted", lookups=lookups)
            case "replace_by":
                header = render_call("hindsight.fact", append=True, replace_by="sold_on", lookups=lookups)
            case _:
                return render_incremental_fact(SELECT, lookups)
        return header + _render_indexes(["sold_on"] if model.option == "replace_by" else []) + SELECT


class Baseline(Hindsight):
    """hindsight without the dimension's `option`, which shows what that option costs."""

    name = "baseline"
    layout = replace(Hindsight.layout, imported_key="legacy_key")

    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        assert isinstance(model, Dimension)
        return super().render_files(replace(model, option=None))


class Snapshot(DbtProject):
    name = "snapshot"
    command = "snapshot"
    layout = Layout("dbt_valid_from", "dbt_valid_to", surrogate_key="dbt_scd_id")

    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        assert isinstance(model, Dimension)
        key = model.members.key
        config = {
            "unique_key": key if len(key) > 1 else key[0],
            "strategy": "check" if model.is_complete else "timestamp",
            "check_cols": list(model.members.attributes) if model.is_complete else None,
            "updated_at": "updated_at" if model.is_dated else None,
            "hard_deletes": "invalidate" if model.is_complete or model.option == "hard_deletes" else None,
        }
        return {f"snapshots/{name}.sql": render_snapshot(name, SELECT, **config) for name in model.names}


class Rebuild(DbtProject):
    """A plain table of hand-written SQL, built from all rows. A fact reads the dimensions that hindsight built."""

    name = "rebuild"

    def get_relation(self, name: str) -> str:
        return f"{SCHEMA}.rebuilt_{name}"

    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        if isinstance(model, Fact):
            dimensions = dict.fromkeys(model.dimension.names, model.dimension.members)
            sql = render_range_join(SELECT, dimensions, uses_asof=model.has_hot_key)
        else:
            sql = self._render_dimension(model)
        return {
            f"models/{name}.sql": render_call("config", materialized="table", alias=f"rebuilt_{name}") + sql
            for name in model.names
        }

    @staticmethod
    def _render_dimension(model: Dimension) -> str:
        members = model.members
        window = f"over (partition by {', '.join(members.key)} order by updated_at)"
        differs = " or ".join(f"{name} is distinct from lag({name}) {window}" for name in members.attributes)
        return (
            f"select {', '.join(members.columns)}, updated_at as valid_from, lead(updated_at) {window} as valid_to\n"
            f"from (select *, {differs} as is_change from ({SELECT}) as source) as compared\nwhere is_change"
        )


class Incremental(DbtProject):
    """dbt's incremental model with `delete+insert`. It replaces by `sold_on`, or upserts and deletes in a post-hook."""

    name = "incremental"

    def render_files(self, model: Dimension | Fact) -> dict[str, str]:
        assert isinstance(model, Fact)
        unique_key = "sold_on" if model.option == "replace_by" else "sale_id"
        config = render_call(
            "config",
            materialized="incremental",
            incremental_strategy="delete+insert",
            unique_key=unique_key,
            post_hook="delete from {{ this }} where is_deleted" if model.option == "is_deleted" else None,
        )
        select = render_range_join(SELECT, dict.fromkeys(model.dimension.names, model.dimension.members))
        return {"models/fct.sql": config + _render_indexes([unique_key]) + select}


def _render_indexes(columns: list[str]) -> str:
    indexes = [{"columns": [column]} for column in columns]
    return render_call("config", indexes=indexes) if indexes and ENGINE == "postgres" else ""
