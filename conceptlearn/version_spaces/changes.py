"""Why a hypothesis left or joined a boundary, as a trace tells it."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Fate(Enum):
    KEPT = auto()
    MISSES_THIS_POSITIVE = auto()
    COVERS_THIS_NEGATIVE = auto()
    MISSES_A_POSITIVE = auto()
    COVERS_A_NEGATIVE = auto()
    ABOVE_G = auto()
    BELOW_S = auto()
    REDUNDANT = auto()


@dataclass(frozen=True)
class Change[H]:
    """A member of S or G that had to go, and the fate of each candidate to replace it."""

    boundary: str
    hypothesis: H
    reason: Fate
    candidates: list[tuple[H, Fate]] = field(default_factory=list)
