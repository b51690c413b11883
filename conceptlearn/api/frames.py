"""Results as frames."""

from abc import ABC, abstractmethod
from typing import Any

from conceptlearn.errors import ConceptLearnError


class Tabular(ABC):
    @abstractmethod
    def _records(self) -> list[dict[str, object]]: ...

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self._records(), infer_schema_length=None, strict=False)

    def to_pandas(self) -> Any:
        try:
            import pandas
        except ImportError:
            raise ConceptLearnError("pandas is not installed. Run: pip install pandas") from None
        return pandas.DataFrame(self._records())
