"""Where the data of a CSV stands."""

from dataclasses import dataclass

from .text import Row

BOX_COLUMNS = ("min_x", "min_y", "min_z", "max_x", "max_y", "max_z")
RAY_COLUMNS = ("origin_x", "origin_y", "origin_z", "direction_x", "direction_y", "direction_z")
POINT_COLUMNS = ("x", "y", "z")


@dataclass(frozen=True)
class Head:
    """The first rows that are not blank, as one separator splits them."""

    separator: str
    rows: list[Row]
    comments: list[Row]


@dataclass(frozen=True)
class Layout:
    """Rows count from 1, as in a spreadsheet, and columns from 0."""

    separator: str
    first_row: int
    labels: list[str]
    columns: dict[str, int]  # of the numbers, in the order in which they are wanted
    name_column: int | None
    has_header: bool
    headings: tuple[Row, ...] = ()  # the header and its units, which may come again further down
    stated_count: int | None = None  # of rows, where a line above them gives it
