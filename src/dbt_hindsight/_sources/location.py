"""Listing and fetching the files at a path, a glob or a URL."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import fsspec  # type: ignore[import-untyped]
from fsspec.implementations.local import LocalFileSystem  # type: ignore[import-untyped]

from dbt_hindsight._errors import ReadError
from dbt_hindsight._log import log_info
from dbt_hindsight._sources.secrets import redact_secrets, redact_urls

type _Entry = Mapping[str, Any]

#: Lock files of Excel and LibreOffice, hidden files, metadata of Windows, and the commit markers of Spark.
_IGNORED_NAME = re.compile(r"~\$.*|\..*|thumbs\.db|desktop\.ini|_SUCCESS", re.IGNORECASE)


class Location:
    def __init__(self, location: str | os.PathLike[str], storage_options: Mapping[str, object]) -> None:
        if not isinstance(location, str | os.PathLike) or not os.fspath(location):
            raise ReadError("The location must be one path, glob or URL, such as 'price_lists/*.xlsx'.")
        url = os.fspath(location)
        self.display_url = redact_urls(url)
        self._storage_options = storage_options
        with self._translate_errors(self.display_url):
            self._fs, self._path = _open_file_system(url, storage_options)

    def list_files(self) -> dict[str, str]:
        """Each file's path by its name relative to the location's base directory, sorted by name."""
        with self._translate_errors(self.display_url):
            base, paths = self._list_paths()
        named = {redact_urls(path).removeprefix(redact_urls(base)).lstrip("/"): path for path in paths}
        files = {name: path for name, path in named.items() if not any(map(_IGNORED_NAME.fullmatch, name.split("/")))}
        if not files:
            resolved = f" (looked for {self._path})" if isinstance(self._fs, LocalFileSystem) else ""
            raise ReadError(f"No file matches {self.display_url}{resolved}. Check the folder and the pattern.")
        return dict(sorted(files.items()))

    def _list_paths(self) -> tuple[str, list[str]]:
        """The base directory, and the files' paths."""
        literal = self._find_literal(self._path)
        if literal is None:
            return self._expand_glob()
        if literal["type"] != "directory":
            return redact_urls(self._path).rpartition("/")[0], [self._path]
        entries = self._fs.ls(self._path, detail=True)
        for subdirectory in _get_paths(entries, directories=True):
            if not _IGNORED_NAME.fullmatch(name := posixpath.basename(subdirectory)):
                log_info(f"the subfolder {name} of {self.display_url} is not read. A pattern with ** would include it.")
        return literal["name"], _get_paths(entries)

    def _expand_glob(self) -> tuple[str, list[str]]:
        """Each matching directory is listed here, because fsspec's glob skips one that it cannot list."""
        parent, pattern = posixpath.split(re.sub(r"\*\*$", "**/*", self._path))
        if literal := self._find_literal(parent):
            base, directories = literal["name"], [parent]
        else:
            base = re.split(r"[*?[]", parent)[0].rpartition("/")[0]
            directories = _get_paths(self._fs.glob(parent, detail=True).values(), directories=True)
            # ** also matches no directory, but a glob never returns the root of a file system.
            if parent.strip("/") == "**":
                directories = [*filter(None, directories), parent.removesuffix("**")]
        pattern = _ignore_extension_case(pattern)
        paths = (path for directory in directories for path in _get_paths(self._fs.ls(directory, detail=True)))
        return base, [path for path in paths if fnmatchcase(posixpath.basename(path), pattern)]

    def _find_literal(self, path: str) -> _Entry | None:
        """A path that exists is taken literally, so that brackets in its name are not a pattern."""
        if "*" not in path:
            with suppress(FileNotFoundError):
                return dict(self._fs.info(path))
        return None

    @contextmanager
    def fetch_file(self, name: str, path: str) -> Iterator[Path]:
        """The file itself if it is local, and otherwise a temporary download."""
        if isinstance(self._fs, LocalFileSystem):
            with self._translate_errors(name):
                Path(path).open("rb").close()
            yield Path(path)
            return
        with tempfile.TemporaryDirectory(prefix="hindsight-") as directory:
            download = Path(directory, "download" + Path(name).suffix.lower())
            with self._translate_errors(name):
                self._fs.get_file(path, str(download))
            yield download

    @contextmanager
    def _translate_errors(self, subject: str) -> Iterator[None]:
        """Each storage library has errors of its own, and dbt logs their whole chain, signed URLs included."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, ReadError) else f"{type(error).__name__}: {error}"
            raise ReadError(f"Cannot read {subject}. {redact_secrets(cause, self._storage_options)}") from None


def _open_file_system(url: str, storage_options: Mapping[str, object]) -> tuple[fsspec.AbstractFileSystem, str]:
    if not url.startswith("sharepoint://"):
        fs, path = fsspec.url_to_fs(url, **storage_options)
        return fs, path
    try:
        from dbt_hindsight._sources.sharepoint import open_library
    except ImportError:
        raise ReadError("SharePoint needs msgraphfs: install dbt-hindsight with its [sharepoint] extra.") from None
    return open_library(url, storage_options)


def _get_paths(entries: Iterable[_Entry], *, directories: bool = False) -> list[str]:
    return [entry["name"].rstrip("/") for entry in entries if (entry["type"] == "directory") == directories]


def _ignore_extension_case(pattern: str) -> str:
    """So that *.xlsx matches PRICES.XLSX, and *.csv.gz matches PRICES.CSV.GZ."""
    extensions = re.search(r"(\.[A-Za-z0-9]+){0,2}$", pattern)
    start = extensions.start() if extensions else len(pattern)
    return pattern[:start] + "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in pattern[start:])
