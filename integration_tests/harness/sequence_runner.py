"""Runs a generated sequence in a dbt project, and asserts after each step that the tables are the expected ones."""

from collections import Counter

from harness.scenarios import assert_error


class SequenceRunner:
    def __init__(self, project):
        self.project, self.checkers = project, {}

    def execute_run(self, run):
        """Returns the Outcome of the `dbt run`."""
        project, loads = self.project, run.dimension_loads + run.fact_loads
        names = [load.name for load in loads]
        for load in run.dimension_loads:
            self.checkers.setdefault(load.name, DimensionChecker(project, load.name))
            project.dimension(load.name, **load.arguments)
            for name, key in load.arguments.get("infer_from", {}).items():
                self._deliver(name, {column: load.columns[column] for column in key}, load.referenced_keys)
                project.model(name, f"select * from {project.schema}.{name}_in")
                names.append(name)
        for load in run.fact_loads:
            self.checkers.setdefault(load.name, FactChecker(project, load.name, self.checkers[load.dimension]))
            project.fact(load.name, **load.arguments)
        for load in loads:
            self._deliver(load.name, load.columns, load.rows)
        self._write_data_tests()

        stored = {load.name: self.checkers[load.name].read_tables() for load in loads if load.error}
        allowed = [load.name for load in run.dimension_loads if load.allows_deletes]
        variables = {"hindsight_now": str(run.time), "hindsight_allow_deletes": allowed}
        outcome = project.run(
            *names, flags=["--full-refresh"] * run.is_full_refresh, variables=variables, may_fail=True
        )
        assert outcome.messages, outcome.log
        for load in loads:
            self._check_outcome(load, run, outcome, stored.get(load.name))
        for operation in run.operations:
            self.checkers[operation.model].execute_operation(operation)
        return outcome

    def _check_outcome(self, load, run, outcome, tables_before):
        checker, context = self.checkers[load.name], f"{load.name} in the run at {run.time}, with {load.arguments}"
        if load.error:
            assert_error(outcome, load.name, load.error.phrase)
            assert checker.read_tables() == tables_before, context
        else:
            assert load.name not in outcome.failures, f"{context}: {outcome.failures[load.name]}"
            checker.check_load(load, run, outcome.strategies[load.name], context)

    def _deliver(self, name, columns, rows):
        self.project.deliver(name, ", ".join(f"{column} {data_type}" for column, data_type in columns.items()), rows)

    def _write_data_tests(self):
        models = [{"name": name, "data_tests": checker.data_tests} for name, checker in self.checkers.items()]
        self.project.write("models/schema.yml", {"models": models})


class DimensionChecker:
    def __init__(self, project, name):
        self.project, self.name = project, name
        self.data_tests = ["hindsight.matches_history", "hindsight.valid_timeline"]
        self.revisions = {}  # {revision_key: the expected revision}, at the last check
        self.owners = {}  # {revision_key: business key}, over all checks
        self.load_numbers, self.backup_load_numbers = [], []
        self.imported_keys, self.inferred_keys, self.stamps = set(), set(), ChangeStamps()

    def read_tables(self):
        return [Counter(self.project.rows(self.name + suffix)) for suffix in ["", "__history", "__loads"]]

    def check_load(self, load, run, strategies, context):
        is_rebuild = any("apply=rebuild" in strategy for strategy in strategies)
        if run.is_full_refresh or not load.is_reconfigured:
            assert is_rebuild == run.is_full_refresh, (strategies, context)
        if imported_key := load.arguments.get("imported_key"):
            self.imported_keys |= {row[list(load.columns).index(imported_key)] for row in load.rows} - {None}
        self._check_table(load.table, context)
        if "changed_at" in load.arguments:
            rows = self.project.rows(self.name, ", ".join(["revision_key", *load.table.columns, "changed_at"]))
            self.stamps.check_rows(rows, is_rebuild or load.is_reconfigured, context)
        ((load_number,),) = self.project.sql(f"select max(load_number) from @{self.name}__loads")
        self.load_numbers.append(int(load_number))

    def execute_operation(self, operation):
        arguments, backup_schema = dict(operation.arguments), f"{self.project.schema}_backup"
        if operation.name == "backup":
            arguments["to"], self.backup_load_numbers = backup_schema, list(self.load_numbers)
        elif operation.name == "restore":
            arguments["from"], self.load_numbers = backup_schema, list(self.backup_load_numbers)
        elif operation.name == "rollback":
            self.load_numbers = self.load_numbers[: operation.kept_load_count]
            arguments["to_load"] = self.load_numbers[-1]
        self.project.operation(operation.name, model=self.name, confirm=True, **arguments)
        self.stamps = ChangeStamps()
        if operation.kept_load_count:
            self.revisions = {}  # An undone load may have replaced a revision with another of the same start.
        if operation.table:
            self._check_table(operation.table, f"{self.name} after {operation.name} with {arguments}")

    def _check_table(self, table, context):
        rows = self.project.rows(self.name, ", ".join(["revision_key", *table.columns]))
        name_index = list(table.columns).index("name") + 1
        assert {row[0]: row[name_index] for row in rows if row[0] <= 0} == table.special_members, context
        assert len({row[0] for row in rows}) == len(rows), context
        expected = {
            format_row(revision[name] for name in table.columns.values()): revision for revision in table.revisions
        }
        actual = {row[0]: format_row(row[1:]) for row in rows if row[0] > 0}
        assert_same_rows(actual.values(), expected, f"{context}\n{list(table.columns)}")
        self._check_revision_keys({revision_key: expected[row] for revision_key, row in actual.items()}, context)

    def _check_revision_keys(self, revisions, context):
        previous_keys = {get_identity(revision): revision_key for revision_key, revision in self.revisions.items()}
        inferred_keys = {revision["key"]: key for key, revision in self.revisions.items() if revision["is_inferred"]}
        self.inferred_keys |= {key for key, revision in revisions.items() if revision["is_inferred"]}
        for revision_key, revision in revisions.items():
            message = (revision_key, revision, context)
            assert self.owners.setdefault(revision_key, revision["key"]) == revision["key"], message
            assert revision_key in self.imported_keys or revision_key > max(self.imported_keys, default=0), message
            if revision["imported_key"]:
                assert revision_key == revision["imported_key"], message
            elif revision["key"] in inferred_keys and revision["revision_number"] == 1:
                assert revision_key == inferred_keys[revision["key"]], message
            elif not revision["is_deleted"]:
                # The key of an inferred member belongs to whichever revision is the first.
                previous_key = previous_keys.get(get_identity(revision), revision_key)
                assert revision_key == previous_key or {revision_key, previous_key} & self.inferred_keys, message
        self.revisions = revisions


class FactChecker:
    def __init__(self, project, name, dimension):
        self.project, self.name, self.dimension = project, name, dimension
        self.data_tests = ["hindsight.keys_are_right"]
        self.row_ids, self.stamps, self.suffixes = {}, ChangeStamps(), ["", "__loads"]

    def read_tables(self):
        return [Counter(self.project.rows(self.name + suffix)) for suffix in self.suffixes]

    def check_load(self, load, run, strategies, context):
        arguments, lookups = load.arguments, list(load.arguments["lookups"])
        columns = [column for column in load.columns if column != arguments.get("is_deleted")]
        members = {
            key: (revision["key"], revision["revision_number"]) for key, revision in self.dimension.revisions.items()
        }
        rows = self.project.rows(self.name, ", ".join(columns + lookups))
        actual = [(*row[: len(columns)], *(members.get(key, key) for key in row[len(columns) :])) for row in rows]
        expected = [[row[name] for name in columns + lookups] for row in load.stored_rows]
        assert_same_rows(map(format_row, actual), map(format_row, expected), f"{context}\n{columns + lookups}")
        if any(fields.get("unmatched") == "hold" for fields in arguments["lookups"].values()):
            self.suffixes = ["", "__loads", "__held"]
            actual = self.project.rows(f"{self.name}__held", ", ".join(columns))
            expected = [[row[name] for name in columns] for row in load.queued_rows]
            assert_same_rows(map(format_row, actual), map(format_row, expected), f"the queue of {context}\n{columns}")
        if run.is_full_refresh:
            assert "strategy load=build" in strategies, (strategies, context)
            self.row_ids = {}
        has_unique_sales = "unique_key" in arguments or "replace_by" not in arguments
        if "row_id" in arguments:
            self._check_row_ids(has_unique_sales, context)
        if "changed_at" in arguments and has_unique_sales:
            rows = self.project.rows(self.name, ", ".join([*columns, *lookups, "changed_at"]))
            self.stamps.check_rows(rows, run.is_full_refresh, context)

    def _check_row_ids(self, has_unique_sales, context):
        rows = self.project.rows(self.name, "sale, row_id")
        assert len({row_id for _, row_id in rows} - {None}) == len(rows), context
        if has_unique_sales:
            assert [row for row in rows if self.row_ids.get(row[0], row[1]) != row[1]] == [], context
            self.row_ids = dict(rows)


class ChangeStamps:
    """Checks `changed_at` in rows that have an id first and that timestamp last."""

    def __init__(self):
        self.rows = {}

    def check_rows(self, rows, may_restamp, context):
        newest = max((row[-1] for row in self.rows.values()), default="")
        for row in rows:
            previous = self.rows.get(row[0])
            assert row[-1] is not None, (row, context)
            if previous is None or (len(row) == len(previous) and format_row(row[:-1]) != format_row(previous[:-1])):
                assert row[-1] > newest, (row, previous, context)
            elif not may_restamp:
                assert row[-1] == previous[-1], (row, previous, context)
        self.rows = {row[0]: row for row in rows}


def get_identity(revision):
    """Revisions with the same identity in consecutive checks must have the same revision key."""
    return (revision["key"], revision["start"], revision["is_deleted"])


def format_row(values):
    return tuple(None if value is None else str(value) for value in values)


def assert_same_rows(actual, expected, context):
    actual, expected = Counter(actual), Counter(iter(expected))
    lines = [f"{row} is unexpected" for row in (actual - expected).elements()]
    lines += [f"{row} is missing" for row in (expected - actual).elements()]
    assert not lines, "\n".join([context, *sorted(lines)])
