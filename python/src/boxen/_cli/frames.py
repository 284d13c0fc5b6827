"""The unit and the up axis that a file states, and the conversion between two files."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from .._arguments import Reals

METERS_IN = {
    "micron": Fraction(1, 10**6),
    "millimeter": Fraction(1, 1000),
    "centimeter": Fraction(1, 100),
    "inch": Fraction(254, 10**4),
    "foot": Fraction(3048, 10**4),
    "US survey foot": Fraction(1200, 3937),
    "meter": Fraction(1),
}

_Y_UP_TO_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@dataclass(frozen=True)
class Frame:
    """None where the file states nothing. A unit is its length in meters."""

    unit: Fraction | None = None
    up: Literal["y", "z"] | None = None
    height_unit: Fraction | None = None  # of z, where a survey has another for that
    to_map: tuple[float, ...] | None = None  # the rows of the matrix that takes it onto a map

    def matrix_to(self, other: "Frame") -> Reals:
        """Converts what both state. y up becomes z up by a quarter turn about x."""
        if self.lies_elsewhere_than(other):  # only IFC does, which is read in meters with z up
            own, wanted = (np.reshape(frame.to_map or (), (4, 4)) for frame in (self, other))
            own[:3, 3] -= wanted[:3, 3]
            own[:3] = np.linalg.solve(wanted[:3, :3], own[:3])
            return own
        turn = np.eye(3, dtype=int)
        if self.up and other.up and self.up != other.up:
            turn = _Y_UP_TO_Z_UP if self.up == "y" else _Y_UP_TO_Z_UP.T
        matrix = np.eye(4)
        for row, column in np.argwhere(turn).tolist():
            unit, new_unit = self._unit_of(column), other._unit_of(row)
            matrix[row, :3] = turn[row] * float(unit / new_unit if unit and new_unit else 1)
        return matrix

    def lies_elsewhere_than(self, other: "Frame") -> bool:
        return bool(self.to_map and other.to_map and self.to_map != other.to_map)

    def facts(self) -> dict[str, str | None]:
        heights = f" with heights in {unit_name(self.height_unit)}" if self.height_unit else ""
        return {"unit": unit_name(self.unit) + heights if self.unit else None, "up": self.up}

    def _unit_of(self, axis: int) -> Fraction | None:
        return self.height_unit if axis == 2 and self.height_unit else self.unit


UNSTATED = Frame()


def unit_name(meters: Fraction) -> str:
    return next((name for name, length in METERS_IN.items() if length == meters), f"{float(meters)} meter")
