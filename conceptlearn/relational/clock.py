"""The time that a search may take, and its progress on a terminal."""

import math
import time
from typing import Any

from conceptlearn.parallel import status_line


class Clock:
    def __init__(self, seconds: float) -> None:
        self._end, self._deadline = time.monotonic() + seconds, math.inf
        self._line: Any = None

    def start(self) -> None:
        """From now on there is a program to give, so the search may be stopped."""
        self._deadline, self._line = self._end, status_line()

    def check(self) -> None:
        """Raises TimeoutError once the time is up."""
        if time.monotonic() > self._deadline:
            raise TimeoutError
        if self._line is not None:
            self._line.update(0)

    def show(self, progress: str) -> None:
        if self._line is not None:
            self._line.set_description_str(progress, refresh=False)

    def close(self) -> None:
        if self._line is not None:
            self._line.close()
