"""Every object pickles as restore(format version, class name, defining data).

Stored pickles name this module and `restore`, so neither may move.
"""

import pickle
from typing import Any

FORMAT_VERSION = 1

_classes: dict[str, type["Pickled"]] = {}


class Pickled:
    """A class that is rebuilt from its defining data, which by default are the arguments of its constructor."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith("boxen."):
            _classes[cls.__name__] = cls

    def _defining_data(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls(*data)

    def __reduce__(self) -> tuple[Any, ...]:
        cls = type(self)
        kind = cls.__name__ if _classes.get(cls.__name__) is cls else cls
        return restore, (FORMAT_VERSION, kind, self._defining_data()), self._foreign_attributes()

    def _foreign_attributes(self) -> dict[str, Any] | None:
        """What a caller's subclass has added."""
        return None if type(self).__module__.startswith("boxen.") else getattr(self, "__dict__", None)


def restore(version: int, kind: str | type[Pickled], *data: Any) -> Any:
    if version > FORMAT_VERSION:
        raise pickle.UnpicklingError(
            f"this {kind} was pickled in format version {version}, but this boxen reads only up to version "
            f"{FORMAT_VERSION}; upgrade boxen"
        )
    return (_classes[kind] if isinstance(kind, str) else kind)._from_defining_data(*data[0])
