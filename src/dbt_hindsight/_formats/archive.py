"""The zip container of xlsx, xlsb and ods workbooks."""

import posixpath
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import python_calamine as calamine

from dbt_hindsight._errors import Origin
from dbt_hindsight._formats.inspection import EXCEL_LIMITS, ODS_LIMITS

ZIP_SIGNATURE = b"PK\x03\x04"
_BLOCK_BYTES = 1 << 20
_ODS_MANIFEST = "META-INF/manifest.xml"
_EXTENSIONS_BY_PART = {"xl/workbook.xml": ".xlsx", "xl/workbook.bin": ".xlsb", "content.xml": ".ods"}


def unpack_workbook(path: Path, origin: Origin, output_directory: Path) -> Path:
    """Copy the workbook to a zip file with no compression, named for its format.

    Its parts are inflated once, however often they are read. zipfile stops at a part's stated size and verifies its
    checksum, and ignores the harmless inconsistencies between zip headers for which calamine rejects a file.
    """
    with zipfile.ZipFile(path) as source:
        parts = {part.filename.replace("\\", "/").removeprefix("/"): part for part in source.infolist()}
        if _ODS_MANIFEST in parts and b"encryption-data" in source.open(parts[_ODS_MANIFEST]).read(_BLOCK_BYTES):
            raise calamine.PasswordError
        extension = next(
            (_EXTENSIONS_BY_PART[name] for name in map(str.lower, parts) if name in _EXTENSIONS_BY_PART), ""
        )
        if not extension:
            raise origin.build_error("the file is a zip archive but not a workbook. If it holds CSV, name it .zip.")
        limits = ODS_LIMITS if extension == ".ods" else EXCEL_LIMITS
        limits.check_unpacked_size(sum(part.file_size for part in parts.values()), origin)
        output_path = output_directory / f"workbook{extension}"
        with zipfile.ZipFile(output_path, "w") as target:
            for name, part in parts.items():
                with source.open(part) as reader, target.open(name, "w") as writer:
                    shutil.copyfileobj(reader, writer, _BLOCK_BYTES)
    return output_path


class Archive:
    """Streams the parts of an unpacked workbook. Their names match ignoring case."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._parts = {part.filename.lower(): part for part in file.infolist()}
        self.unpacked_size = sum(part.file_size for part in file.infolist())

    def read_blocks(self, name: str, terminator: bytes = b"") -> Iterator[bytes]:
        """A part in blocks, each but the last ending in `terminator`. A part that does not exist has none."""
        if name.lower() not in self._parts:
            return
        pending: list[bytes] = []
        with self._file.open(self._parts[name.lower()]) as reader:
            while block := reader.read(_BLOCK_BYTES):
                before, found, after = block.rpartition(terminator) if terminator else (block, b"", b"")
                if found or not terminator:
                    yield b"".join([*pending, before, found])
                    pending = []
                pending.append(after)
        yield b"".join(pending)

    def read_elements(self, name: str, *tags: str) -> Iterator[ElementTree.Element]:
        """A part's elements with these local names. Each is cleared when the next is requested."""
        if name.lower() not in self._parts:
            return
        with self._file.open(self._parts[name.lower()]) as reader:
            for _, element in ElementTree.iterparse(reader):
                if element.tag.rpartition("}")[2] in tags:
                    yield element
                    element.clear()

    def read_relationships(self, name: str) -> dict[str, str]:
        """The names of the parts that a part refers to, by relationship id."""
        directory, base = posixpath.split(name)
        return {
            element.get("Id", ""): posixpath.normpath(posixpath.join(directory, element.get("Target", ""))).lstrip("/")
            for element in self.read_elements(f"{directory}/_rels/{base}.rels", "Relationship")
        }
