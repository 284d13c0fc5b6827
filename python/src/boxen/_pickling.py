"""Every object pickles as restore(format version, class name, defining data).

Stored pickles name this module and `restore`, so neither may move.
"""

import pickle
from enum import Enum
from types import MemberDescriptorType
from typing import Any, TypeVar

FORMAT_VERSION = 2

P = TypeVar("P", bound="Pickled")

_classes: dict[str, type["Pickled"]] = {}


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("boxen.")


class Pickled:
    """A class that is rebuilt from its defining data, which by default are the arguments of its constructor."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if _is_ours(cls):
            _classes[cls.__name__] = cls

    def _defining_data(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls(*data)

    @classmethod
    def _upgraded(cls, version: int, data: tuple[Any, ...]) -> tuple[Any, ...]:
        """The defining data of that format version, as this one has them."""
        return data

    @classmethod
    def _built_as(cls: type[P], base: type[P], *arguments: Any) -> P:
        """Passes over the constructor of a caller's subclass, which may take other arguments."""
        built = cls.__new__(cls)
        base.__init__(built, *arguments)
        return built

    def __reduce__(self) -> tuple[Any, ...]:
        cls = type(self)
        if _is_ours(cls):
            return restore, (FORMAT_VERSION, cls.__name__, self._defining_data())
        slots = {
            name: getattr(self, name)
            for base in cls.__mro__
            for name, member in vars(base).items()
            if not _is_ours(base) and isinstance(member, MemberDescriptorType) and hasattr(self, name)
        }
        attributes = getattr(self, "__dict__", None)
        return restore, (FORMAT_VERSION, cls, self._defining_data()), (attributes, slots) if slots else attributes


class PickledEnum(Pickled, Enum):
    """Stored by the member's name, so that its value and its module may change."""

    def _defining_data(self) -> tuple[Any, ...]:
        return (self.name,)

    @classmethod
    def _from_defining_data(cls, *data: Any) -> Any:
        return cls[data[0]]

    def __reduce_ex__(self, protocol: object) -> Any:
        return self.__reduce__()


def restore(version: int, kind: str | type[Pickled], *data: Any) -> Any:
    if version > FORMAT_VERSION:
        raise pickle.UnpicklingError(
            f"this {kind} was pickled in format version {version}, but this boxen reads only up to version "
            f"{FORMAT_VERSION}; upgrade boxen"
        )
    cls = _classes[kind] if isinstance(kind, str) else kind
    return cls._from_defining_data(*cls._upgraded(version, data[0]))
