"""Operations on Arrow arrays, most of them on strings."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]


def map_parallel[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on a thread per core, consuming `items` as needed. Arrow's kernels use one core but release the GIL."""
    remaining = iter(items)
    first_items = list(islice(remaining, 2))
    if len(first_items) < 2:
        yield from map(function, first_items)
        return
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        pending: deque[Future[Result]] = deque()
        for item in chain(first_items, remaining):
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * pa.cpu_count():
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def map_chunks(function: Callable[[pa.Array], pa.Array], column: pa.ChunkedArray, to: pa.DataType) -> pa.ChunkedArray:
    return pa.chunked_array(list(map_parallel(function, column.chunks)), to)


def map_distinct(function: Callable[[str], object], chunk: pa.Array, to: pa.DataType) -> pa.Array:
    """Apply a Python function once to each distinct value that is not null."""
    encoded = chunk.dictionary_encode()
    return pa.array([function(value) for value in encoded.dictionary.to_pylist()], to).take(encoded.indices)


def try_cast(chunk: pa.Array, to: pa.DataType) -> pa.Array | None:
    """The chunk as another type, or None if Arrow's checked cast rejects a value."""
    try:
        # A cast that fails is slow, as it visits every value, so a few go first.
        chunk[:64].cast(to)
        return chunk.cast(to)
    except pa.ArrowInvalid:
        return None


def filter_chunks(column: pa.ChunkedArray, mask: pa.Array) -> pa.ChunkedArray:
    """Like `filter`, but a chunk that loses no row is not copied."""
    chunks = []
    for chunk in column.chunks:
        selected, mask = mask[: len(chunk)], mask[len(chunk) :]
        chunks.append(chunk.filter(selected) if selected.false_count else chunk)
    return pa.chunked_array(chunks, column.type)


def get_bytes(chunk: pa.Array) -> bytes:
    """The chunk's strings concatenated, to screen them at memory speed. May include bytes of no value's own."""
    data = chunk.buffers()[2]
    return bytes(data.to_pybytes()) if data else b""


def get_byte_range(chunk: pa.Array) -> tuple[str, str]:
    """The lowest and highest of `get_bytes`, as characters, with no copy. With no bytes, any bound holds."""
    data = chunk.buffers()[2]
    if not data:
        return "\xff", "\0"
    lowest, highest = pc.min_max(pa.Array.from_buffers(pa.uint8(), data.size, [None, data])).values()
    return chr(lowest.as_py()), chr(highest.as_py())


def has_only_range(chunk: pa.Array, first: str, last: str) -> bool:
    lowest, highest = get_byte_range(chunk)
    return first <= lowest and highest <= last


def find_first(chunk: pa.Array, mask: pa.Array) -> str | None:
    """The first value for which `mask` is true."""
    return str(chunk[pc.index(mask, True).as_py()].as_py()) if mask.true_count else None


def find_first_match(column: pa.ChunkedArray, pattern: str, *, characters: bytes = b"") -> str | None:
    """The first value that matches a regular expression, which cannot match without one of `characters`, if any."""

    def search_chunk(chunk: pa.Array) -> str | None:
        if characters and not any(map(get_bytes(chunk).__contains__, characters)):
            return None
        return find_first(chunk, pc.match_substring_regex(chunk, pattern))

    return next(filter(None, map_parallel(search_chunk, column.chunks)), None)


def trim_to_null(chunk: pa.Array) -> pa.Array:
    """Remove outer white space, and replace empty strings with null."""
    lengths = pc.binary_length(chunk)
    lowest, highest = get_byte_range(chunk)
    if lowest <= " " or highest > "~":
        trimmed = (pc.utf8_trim_whitespace if highest > "~" else pc.ascii_trim_whitespace)(chunk)
        # `trimmed` is allocated for the worst case, so an unchanged chunk is the smaller one to keep.
        if not lengths.equals(trimmed_lengths := pc.binary_length(trimmed)):
            chunk, lengths = trimmed, trimmed_lengths
    return pc.if_else(pc.equal(lengths, 0), None, chunk) if pc.min(lengths).as_py() == 0 else chunk
