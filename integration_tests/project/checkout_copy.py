"""A copy of the repository's dbt project, and commands run in it as from a shell."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import duckdb
from harness import ROOT

DIRECTORIES = ["analyses", "demo", "docs", "macros", "models", "scripts", "seeds", "snapshots", "tests"]


def copy_checkout(directory):
    for name in DIRECTORIES:
        shutil.copytree(ROOT / name, directory / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in [".gitignore", "dbt_project.yml", "profiles.yml"]:
        shutil.copy(ROOT / name, directory)
    run_git(directory, "init", "--initial-branch", "main")
    run_git(directory, "add", ".")
    run_git(directory, "commit", "--no-verify", "--no-gpg-sign", "--message", "Copy the project")
    return directory


def run_command(directory, *command, status=0):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DBT_", "GIT_"))}
    process = subprocess.run(
        command, cwd=directory, env={**inherited, "DO_NOT_TRACK": "1"}, capture_output=True, text=True
    )
    assert process.returncode == status, process.stdout + process.stderr
    return process.stdout


def run_git(directory, *arguments):
    return run_command(directory, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments)


def run_python(directory, *arguments, status=0):
    return run_command(directory, sys.executable, *arguments, status=status)


def run_dbt(directory, *arguments, status=0):
    return run_python(
        directory, "-c", "from dbt.cli.main import cli; cli()", *arguments, "--no-use-colors", status=status
    )


def read_artifact(directory, name):
    return json.loads((directory / "target" / f"{name}.json").read_text(encoding="utf-8"))


def fetch_rows(warehouse, sql):
    with closing(duckdb.connect(warehouse)) as connection:
        return connection.execute(sql).fetchall()
