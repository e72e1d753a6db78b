"""Rewrites macros/private.yml, which hides private macros from dbt docs. Run it after adding or renaming one."""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROPERTIES = ROOT / "macros" / "private.yml"
HEADER = "# Written by scripts/hide_private_macros.py.\nmacros:\n"


def private_macros(code: str) -> list[str]:
    """dbt's names for the helpers, adapter implementations and materializations that a file defines."""
    code = re.sub(r"\{#.*?#\}", "", code, flags=re.DOTALL)
    macros = re.findall(r"\{%-?\s*macro\s+(\w+)", code)
    materializations = re.findall(r"\{%-?\s*materialization\s+(\w+)\s*,\s*(?:adapter\s*=\s*['\"])?(\w+)", code)
    return [name for name in macros if name.startswith("_") or "__" in name] + [
        f"materialization_{name}_{adapter}" for name, adapter in materializations
    ]


def properties() -> str:
    files = [*ROOT.glob("macros/**/*.sql"), *ROOT.glob("tests/generic/*.sql")]
    names = sorted(name for file in files for name in private_macros(file.read_text(encoding="utf-8")))
    # dbt 1.10 reads a macro's `docs` only here, and not under `config`.
    return HEADER + "".join(f"  - {{name: {name}, docs: {{show: false}}}}\n" for name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the file is out of date, and write nothing")
    if not parser.parse_args().check:
        PROPERTIES.write_text(properties(), encoding="utf-8")
    elif not PROPERTIES.exists() or PROPERTIES.read_text(encoding="utf-8") != properties():
        sys.exit("macros/private.yml is out of date. Run: python scripts/hide_private_macros.py")


if __name__ == "__main__":
    main()
