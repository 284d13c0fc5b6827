"""Turns what callers pass into what the extension takes, or raises an error that names the argument."""

import operator
import sys
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Reals: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Precision: TypeAlias = np.dtype[np.floating[Any]]
Numbers: TypeAlias = tuple[float, ...]
ArrayShape: TypeAlias = tuple[int | Literal["n"] | EllipsisType, ...]

FLOAT32: Precision = np.dtype(np.float32)
FLOAT64: Precision = np.dtype(np.float64)
BOX_SHAPES: tuple[ArrayShape, ...] = (("n", 2, 3), ("n", 6))

_ANY_LENGTH: ArrayShape = ("n",)
_MOST_THREADS = 1 << 12
_BEYOND_ANY_COUNT = 1 << 62
_EXACT_INTEGERS = 1 << 53

if TYPE_CHECKING:
    from ._native import _Precision


class DtypeError(TypeError, ValueError):
    """Two containers, meshes, scenes or grids that are used together hold different types of number."""


def require_dtype(name: str, held: Precision, wanted: Precision) -> None:
    if held != wanted:
        raise DtypeError(f'{name} must be built with dtype="{wanted}", but it holds {held}')


def index_test(keep: Callable[[int], object]) -> Callable[[int], bool]:
    return lambda index: bool(keep(index))


def precision(dtype: DTypeLike) -> Precision:
    for known in (FLOAT64, FLOAT32):
        if known == dtype:
            return known
    raise ValueError(f'dtype must be "float64" or "float32", not {dtype!r}')


def native_for(dtype: Precision) -> "_Precision":
    return _native.float32 if dtype == FLOAT32 else _native.float64


def shaped_array(value: ArrayLike, name: str, *shapes: ArrayShape) -> NDArray[Any]:
    """An array of one of the shapes, where "n" is any length, and a leading ... any axes. An empty list is n = 0."""
    if type(value) is not np.ndarray and _hides_entries(value):
        raise ValueError(f"{name} has masked entries, whose hidden numbers would count; leave out their rows")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have shape {_listed(shapes)}, but its rows differ in length") from error
    for given in shapes:
        shape = given
        if shape[:1] == (...,):
            shape = _ANY_LENGTH * (1 if array.shape == (0,) else array.ndim - len(shape) + 1) + shape[1:]
        if len(shape) == array.ndim and all(want in ("n", have) for want, have in zip(shape, array.shape, strict=True)):
            return array
        if array.shape == (0,) and shape[:1] == ("n",):
            return array.reshape([want if isinstance(want, int) else 0 for want in shape])
    raise ValueError(f"{name} must have shape {_listed(shapes)}, not {array.shape}")


def within_limit(value: ArrayLike, name: str, *shapes: ArrayShape) -> NDArray[Any]:
    """shaped_array for what a container is to hold. Too many rows are refused before any is read or copied."""
    array = shaped_array(value, name, *shapes)
    if len(array) > _native.most_items:
        raise ValueError(f"{name} has {len(array):,} rows, but the limit is {_native.most_items:,}")
    return array


def real_array(value: ArrayLike, name: str, *shapes: ArrayShape, dtype: Precision = FLOAT64) -> Reals:
    """A C-ordered, aligned array, which is the caller's own if that will do. Only float32 may round."""
    array = shaped_array(value, name, *shapes)
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    if array.dtype.kind not in "fiubO":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype.name}")
    try:
        with np.errstate(over="ignore"):
            converted = array.astype(dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must hold real numbers that fit a float ({error})") from error
    if array.dtype.kind == "O" and any(item is None or isinstance(item, str | bytes) for item in array.flat):
        raise TypeError(f"{name} must hold real numbers, not None or text")
    if dtype == FLOAT64 and _was_rounded(array, converted):
        raise ValueError(f"{name} holds numbers that float64 would round; convert them yourself if that is meant")
    return converted


def stored_array(value: ArrayLike, name: str, *shapes: ArrayShape) -> Reals:
    """real_array in float32 if the value is that already, else in float64."""
    array = shaped_array(value, name, *shapes)
    return real_array(array, name, *shapes, dtype=FLOAT32 if array.dtype == FLOAT32 else FLOAT64)


def box_array(value: ArrayLike, name: str, dtype: Precision) -> Reals:
    """Shape (n, 6). Boxes round outward to float32."""
    boxes = real_array(value, name, *BOX_SHAPES) if dtype == FLOAT64 else stored_array(value, name, *BOX_SHAPES)
    return (boxes if boxes.dtype == dtype else _native.rounded_outward(boxes)).reshape(-1, 6)


def index_array(value: ArrayLike, name: str, *shapes: ArrayShape) -> NDArray[np.integer[Any]]:
    array = shaped_array(value, name, *shapes)
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind == "f" and np.all(
        (np.abs(array, dtype=np.longdouble) < _EXACT_INTEGERS) & (array == np.trunc(array))
    ):
        return array.astype(np.int64)
    raise TypeError(f"{name} must hold whole numbers, not {array.dtype.name}")


def numbers(value: ArrayLike, name: str, *shapes: ArrayShape) -> Numbers:
    return tuple(real_array(value, name, *shapes).ravel().tolist())


def number(value: Any, name: str) -> float:
    return float(value) if _is_plain(value) else numbers(value, name, ())[0]


def is_plain_triple(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 3 and all(map(_is_plain, value))


def triple(value: Any, name: str) -> Numbers:
    return tuple(map(float, value)) if is_plain_triple(value) else numbers(value, name, (3,))


def triple_or_number(value: ArrayLike, name: str) -> Numbers:
    values = numbers(value, name, (3,), ())
    return values if len(values) == 3 else values * 3


def natural(value: SupportsIndex, name: str) -> int:
    """A count from 0 on. One too large for the extension is lowered to one that is still too large to be of use."""
    count = _whole(value, name)
    if count < 0:
        raise ValueError(f"{name} must not be negative, but it is {count}")
    return min(count, _BEYOND_ANY_COUNT)


def thread_count(threads: SupportsIndex) -> int:
    return min(natural(threads, "threads"), _MOST_THREADS)


def position(index: SupportsIndex, size: int) -> int:
    """No index counts from the end, since -1 marks a miss."""
    if not 0 <= (checked := _whole(index, "index")) < size:
        raise IndexError(f"index {checked} is out of range for a size of {size}")
    return checked


def common_length(**columns: Sequence[Any] | NDArray[Any]) -> int:
    """The length that the columns share, where a column of one item goes with any length."""
    longer = [(name, len(column)) for name, column in columns.items() if len(column) != 1]
    for name, length in longer[1:]:
        first, count = longer[0]
        if length != count:
            item = np.shape(columns[name])[1:]
            raise ValueError(f"{name} must have shape {(count, *item)} to match {first}, not {(length, *item)}")
    return longer[0][1] if longer else 1


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def _whole(value: SupportsIndex, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise wrong_type(name, "an integer", value) from None


def _hides_entries(value: object) -> bool:
    """NumPy drops the mask of a masked array, also of one in a list. Lists are taken to be alike at each depth."""
    if not (masked := sys.modules.get("numpy.ma")):
        return False
    if not isinstance(value, list | tuple):
        return isinstance(value, masked.MaskedArray) and masked.is_masked(value)
    first = value
    while isinstance(first, list | tuple) and first:
        first = first[0]
    has_arrays = isinstance(first, np.ndarray) or masked.MaskedArray in map(type, value)
    return has_arrays and any(map(_hides_entries, value))


def _is_plain(value: object) -> bool:
    return isinstance(value, float) or (isinstance(value, int) and abs(value) <= _EXACT_INTEGERS)


def _was_rounded(array: NDArray[Any], converted: Reals) -> bool:
    if array.dtype.kind in "iu":
        large = np.abs(converted) >= _EXACT_INTEGERS
        return bool(array[large].tolist() != converted[large].tolist())  # Python compares int and float exactly
    if array.dtype.kind == "O" or array.itemsize > FLOAT64.itemsize:
        return bool(np.any((array != converted) & ~np.isnan(converted)))
    return False


def _listed(shapes: Sequence[ArrayShape]) -> str:
    return " or ".join(str(shape).replace("'", "").replace("Ellipsis", "...") for shape in shapes)


def choice(value: str, name: str, allowed: tuple[str, ...]) -> int:
    """The place of the value among those allowed."""
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return allowed.index(value)
