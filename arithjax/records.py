"""Results that read as attributes and as JSON."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any


@dataclasses.dataclass(frozen=True)
class Record(Mapping[str, Any]):
    """``result.verdict`` is ``result["verdict"]``, and ``dict(result)`` has every field."""

    def __getitem__(self, field: str) -> Any:
        return vars(self)[field]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))
