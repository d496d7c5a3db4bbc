"""How much memory a job may take."""

import os
import re
from contextlib import suppress
from numbers import Real
from pathlib import Path

from lexsel.errors import LexselError

LEAST_BYTES = 1_000_000  # Anything less is a size whose unit was forgotten.
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

_SIZE = re.compile(r"\s*(\d{1,20}(?:\.\d+)?)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)


def memory_budget(memory: int | str | None) -> int:
    """The bytes in a size such as "2G" or "512 MiB", or else half of this machine's memory."""
    if memory is None:
        return _machine_bytes() // 2
    size = float(memory) if isinstance(memory, Real) else 0.0
    if isinstance(memory, str) and (match := _SIZE.fullmatch(memory)):
        number, prefix, is_binary = match.groups("")
        size = float(number) * (1024 if is_binary else 1000) ** " kmgt".index(prefix.lower())
    if not LEAST_BYTES <= size < 2**63:
        raise LexselError(f"memory must be a size from 1M up, such as '2G', not {memory!r:.40}")
    return int(size)


def spell_size(size: float) -> str:
    """A size as `memory_budget` reads it."""
    return f"{size / 1e9:.1f}G" if size >= 1e9 else f"{size / 1e6:.0f}M"


def _machine_bytes() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # No container, or one whose limit is "max".
            limits.append(int(Path(path).read_text()))
    return min(limits)
