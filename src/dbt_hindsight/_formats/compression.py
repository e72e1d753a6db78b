"""Reading the bytes of a text file that may be compressed."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import bz2, gzip, lzma, zstd
from contextlib import ExitStack
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from dbt_hindsight._errors import Origin

#: What the standard library raises for a stream that is truncated, corrupt, encrypted or of an unknown method.
DECOMPRESSION_ERRORS = (
    EOFError,
    OSError,
    RuntimeError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)
_OPENERS: dict[str, Callable[[Path], BufferedIOBase]] = {
    ".gz": gzip.GzipFile,
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
    ".zst": zstd.ZstdFile,
}
COMPRESSION_EXTENSIONS = [*_OPENERS, ".zip"]


def read_blocks(path: Path, origin: Origin, block_bytes: int) -> Iterator[bytes]:
    extension = path.suffix.lower()
    try:
        with ExitStack() as stack:
            stream: BufferedIOBase | IO[bytes]
            if extension == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                stream = archive.open(_find_only_member(archive, origin))
            else:
                stream = _OPENERS[extension](path) if extension in _OPENERS else path.open("rb")
            stack.callback(stream.close)
            while block := stream.read(block_bytes):
                yield block
    except DECOMPRESSION_ERRORS as error:
        raise origin.build_error(f"the file is damaged, or is not {extension} ({error}). Fetch it again.") from None


def _find_only_member(archive: zipfile.ZipFile, origin: Origin) -> zipfile.ZipInfo:
    members = [each for each in archive.infolist() if not each.is_dir() and not each.filename.startswith("__MACOSX/")]
    if len(members) != 1 or not members[0].filename.lower().endswith((".csv", ".tsv", ".txt")):
        raise origin.build_error(
            "a zip file must hold exactly one CSV file. To read other members, pass a location such as "
            f"'zip://*.csv::{origin.file}'."
        )
    return members[0]
