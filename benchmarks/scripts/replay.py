"""Usage: replay.py FILE. Runs a dbt command once for each environment in a JSON file, parsing only once."""

import json
import os
import sys
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest


def main(command: list[str], environments: list[dict[str, str]]) -> None:
    manifest = dbtRunner().invoke(["parse"]).result
    if not isinstance(manifest, Manifest):
        sys.exit(1)
    for environment in environments:
        os.environ.update(environment)
        if not dbtRunner(manifest).invoke([*command, "--no-write-json", "--log-level-file", "none"]).success:
            sys.exit(1)


if __name__ == "__main__":
    main(**json.loads(Path(sys.argv[1]).read_text()))
