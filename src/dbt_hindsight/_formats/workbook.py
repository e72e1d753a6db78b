"""Opening xlsx, xlsb, xls and ods workbooks, and choosing the sheets or the named table to read."""

import errno
import re
import struct
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

import python_calamine as calamine

from dbt_hindsight._errors import Origin, ReadError, suggest_name
from dbt_hindsight._formats.archive import Archive, unpack_workbook
from dbt_hindsight._formats.compression import DECOMPRESSION_ERRORS
from dbt_hindsight._formats.inspection import Inspector
from dbt_hindsight._formats.ods import OdsInspector
from dbt_hindsight._formats.worksheet import Region, load_sheet, load_table, read_region
from dbt_hindsight._formats.xlsb import XlsbInspector
from dbt_hindsight._formats.xlsx import XlsxInspector
from dbt_hindsight._log import log_info
from dbt_hindsight._options import Options
from dbt_hindsight._parsing.grid import Grid

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_INSPECTORS: dict[str, Callable[[Archive, Origin], Inspector]] = {
    ".xlsx": XlsxInspector,
    ".xlsb": XlsbInspector,
    ".ods": OdsInspector,
}
#: What calamine and the inspectors raise for malformed content.
_FORMAT_ERRORS = (
    calamine.CalamineError,
    ElementTree.ParseError,
    struct.error,
    LookupError,
    OverflowError,
    ValueError,
    *DECOMPRESSION_ERRORS,
)


def read_workbook(path: Path, origin: Origin, options: Options, *, is_zip: bool) -> list[Grid]:
    with _translate_errors(origin), ExitStack() as stack:
        inspector = Inspector()
        if is_zip:
            directory = stack.enter_context(tempfile.TemporaryDirectory(prefix="hindsight-"))
            path = unpack_workbook(path, origin, Path(directory))
            inspector = _INSPECTORS[path.suffix](Archive(stack.enter_context(zipfile.ZipFile(path))), origin)
        workbook = stack.enter_context(_open_workbook(path, is_zip, load_tables=options.table is not None))
        if options.table is not None:
            name = _find_name("table", options.table, workbook.table_names or [], origin)
            return [read_region(load_table(workbook, inspector, name, origin, options), inspector, options)]
        if options.sheets is None:
            return [read_region(_find_data_sheet(workbook, inspector, origin, options), inspector, options)]
        grids = []
        for name, is_glob_match in _match_sheets(workbook, options.sheets, origin).items():
            region = load_sheet(workbook, inspector, name, origin, options)
            if is_glob_match and not region.header.width:
                log_info(f"{region.origin} is empty")
            else:
                grids.append(read_region(region, inspector, options))
            # calamine's copy of the cells is freed before the next sheet is loaded.
            del region
        if not grids:
            raise origin.build_error(f"every sheet that matches sheet={options.sheets!r} is empty. Check the glob.")
        return grids


@contextmanager
def _translate_errors(origin: Origin) -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise origin.build_error("the workbook is protected by a password. Save a copy without one.") from None
    except calamine.TablesNotSupported:
        raise origin.build_error("only xlsx workbooks have named tables. Pass sheet= instead.") from None
    except ReadError:
        raise
    except BaseException as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise origin.build_error(
                f"there is no space to unpack the workbook in {tempfile.gettempdir()}. Set TMPDIR to another directory."
            ) from None
        # A panic in calamine is the only BaseException of no built-in kind. It has no class to import.
        is_panic = not isinstance(error, Exception | KeyboardInterrupt | SystemExit | GeneratorExit)
        if not is_panic and not isinstance(error, _FORMAT_ERRORS):
            raise
        raise origin.build_error(
            f"the file is damaged or cut off ({error}). Fetch it again, or open it in a spreadsheet and save it."
        ) from None


def _open_workbook(path: Path, is_zip: bool, *, load_tables: bool) -> calamine.CalamineWorkbook:
    """Given an open file, calamine goes by content. Only given a path does it name a cause, such as a password."""
    if not is_zip and path.suffix.lower() != ".xls":
        with suppress(calamine.CalamineError), path.open("rb") as file:
            return calamine.load_workbook(file, load_tables=load_tables)
    return calamine.load_workbook(path, load_tables=load_tables)


def _list_visible_sheets(workbook: calamine.CalamineWorkbook) -> list[str]:
    return [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.visible == calamine.SheetVisibleEnum.Visible
    ]


def _find_data_sheet(
    workbook: calamine.CalamineWorkbook, inspector: Inspector, origin: Origin, options: Options
) -> Region:
    """The one visible sheet that has the declared columns, or else the one that comes closest."""
    best = None
    for name in _list_visible_sheets(workbook):
        region = load_sheet(workbook, inspector, name, origin, options)
        if best and best.header.is_complete and region.header.is_complete:
            raise origin.build_error(
                f"the sheets {best.origin.sheet!r} and {name!r} both have the declared columns. "
                "Choose one with sheet=, or pass a list or a glob to read several."
            )
        if best is None or (region.header.rank, region.header.width) > (best.header.rank, best.header.width):
            best = region
        del region
    if best is None:
        raise origin.build_error(f"no sheet is visible. Pass one of {workbook.sheet_names!r} as sheet=.")
    return best


def _match_sheets(workbook: calamine.CalamineWorkbook, patterns: Sequence[str], origin: Origin) -> dict[str, bool]:
    """The sheets to read, in order, each with whether only a glob selected it. A glob matches visible sheets."""
    matches: dict[str, bool] = {}
    for pattern in patterns:
        if not re.search(r"[*?[]", pattern):
            matches[_find_name("sheet", pattern, workbook.sheet_names, origin)] = False
            continue
        visible = _list_visible_sheets(workbook)
        names = [name for name in visible if fnmatchcase(name.strip().casefold(), pattern.casefold())]
        if not names:
            raise origin.build_error(f"no visible sheet matches sheet={pattern!r}. The visible sheets are {visible!r}.")
        matches |= {name: matches.get(name, True) for name in names}
    return matches


def _find_name(kind: str, requested: str, names: Sequence[str], origin: Origin) -> str:
    for name in sorted(names, key=lambda name: name != requested):
        if name.strip().casefold() == requested.strip().casefold():
            return name
    listed = f"Its {kind}s are {', '.join(map(repr, names))}." if names else "It has none: pass sheet= instead."
    raise origin.build_error(
        f"the workbook has no {kind} named {requested!r}.{suggest_name(requested, names)} {listed}"
    )
