"""A long delimited text, cut into blocks of whole records."""

from collections.abc import Iterator
from io import BufferedIOBase

from conceptlearn.errors import Location, ResourceError

# Chosen for speed and memory.
BLOCK_BYTES = 16 * 2**20
MAX_RECORD_BYTES = 64 * 2**20
# A quoted cell is taken to have at most this many lines where a block ends.
LINES_TRIED = 1_000


def blocks_of(stream: BufferedIOBase, name: str) -> Iterator[bytes]:
    rest = b""
    while more := stream.read(BLOCK_BYTES):
        block = rest + more
        end = len(block) if len(more) < BLOCK_BYTES else _end_of_records(block)
        if len(rest := block[end:]) > MAX_RECORD_BYTES:
            message = f"a row is longer than the limit of {MAX_RECORD_BYTES // 2**20} MiB."
            raise ResourceError(message, Location(name))
        yield from [block[:end]] if end else []
    yield from [rest] if rest else []


def _end_of_records(block: bytes) -> int:
    """After the last line that is outside quotes and not empty, as empty ones end a table."""
    ends, end = list[int](), block.rfind(b"\n") + 1
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    while end and len(ends) < LINES_TRIED:
        start = block.rfind(b"\n", 0, end - 1) + 1
        if block[start:end].strip():
            if not quotes % 2:
                return end
            ends.append(end)
        quotes -= block.count(b'"', start, end)
        end = start
    # The odd quote is a bare one, as in `5" nail`, or else its cell goes on in the next block.
    return ends[0] if end else 0
