"""The command line and its help."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from pathlib import Path
from textwrap import dedent, indent
from typing import Any, NoReturn

from .. import __version__

_XYZ = ("X", "Y", "Z")
_LONGEST_PICTURE_SIDE = 16384
_FOR_ANY_ITEMS = ("bounds", "raycast", "find", "pairs", "render")
_FOR_ONE_MESH = ("check", "distance", "slice", "voxelize")
_FILES = """\
FILE is a model (.obj, .stl, .ply, .off, .gltf, .glb, .3mf, .ifc, .step, .stp), a point cloud (.las, .laz, .xyz),
or a table.
A table is a CSV with min_x, min_y, min_z, max_x, max_y, max_z for boxes or x, y, z for points, and an optional name;
or a .npy array of shape (n, 6) or (n, 2, 3) for boxes, or (n, 3) for points.
Items are numbered from 0. Touching counts, and every yes or no is exact."""
_EXAMPLES = {
    "bounds": """\
        boxen bounds scene.glb
        boxen bounds boxes.csv --json""",
    "raycast": """\
        boxen raycast model.stl --origin 0 0 10 --direction 0 0 -1
        boxen raycast boxes.csv --origin -5 1 1 --direction 1 0 0 --all
        boxen raycast scene.glb --rays rays.csv --csv""",
    "find": """\
        boxen find boxes.csv --box 0 0 0 2 2 2
        boxen find model.stl --plane 0 0 1 -0.5 --csv
        boxen find scene.glb --parts --sphere 0 0 0 1.5
        boxen find survey.laz --box 500000 5000000 -inf 500100 5000100 inf -o plot.laz""",
    "pairs": """\
        boxen pairs boxes.csv
        boxen pairs scene.glb boxes.csv --parts --json""",
    "clash": """\
        boxen clash structure.ifc services.ifc --report clashes.html --bcf clashes.bcf
        boxen clash building.ifc --a 'IfcPipe*' --b IfcBeam --b IfcWall --tolerance 0.01 --fail-on overlap
        boxen clash gearbox.step --picture clashes.png
        boxen clash walls.obj pipes.glb --clearance 0.05 --csv""",
    "check": """\
        boxen check model.stl --picture faults.png
        boxen check scene.glb --parts --summary""",
    "distance": """\
        boxen distance model.stl scan.ply --summary --picture deviation.png
        boxen distance model.obj points.csv --csv""",
    "slice": """\
        boxen slice model.stl --step 0.2 --csv
        boxen slice building.ifc --at 1.2 4.2 -o plans.svg
        boxen slice model.obj --axis x --at 0 --json""",
    "voxelize": """\
        boxen voxelize model.stl -o model.npz --resolution 128 --solid
        boxen voxelize model.stl -o cubes.ply --cell-size 0.1""",
    "render": """\
        boxen render scene.glb -o scene.png
        boxen render boxes.csv -o top.png --view 0 0 1 --size 640 480
        boxen render model.stl -o model.png --depth depth.npy""",
}


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # A new flag could make a script's abbreviation ambiguous.
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def parse_options(arguments: Sequence[str]) -> Namespace:
    """Exits with status 2 on a wrong command line."""
    # argparse takes -1e-3 and -inf for options, but not with a space in front.
    return _parser().parse_args([f" {a}" if re.fullmatch(r"-([0-9.][-+0-9.eE]*|inf)", a) else a for a in arguments])


def _number(is_allowed: Callable[[float], bool], expected: str, kind: type = float) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            if is_allowed(value := kind(text)):
                return value
        except ValueError:
            pass
        raise ArgumentTypeError(f"expected {expected}, not {text.strip()!r}")

    return convert


_any_number = _number(lambda x: not math.isnan(x), "a number")
_finite = _number(math.isfinite, "a finite number")
_positive = _number(lambda x: 0 < x < math.inf, "a number above 0")
_not_negative = _number(lambda x: 0 <= x < math.inf, "a number from 0 on")
_count = _number(lambda n: n > 0, "a whole number above 0", int)
_thread_count = _number(lambda n: n >= 0, "a whole number from 0 on", int)
_pixels = _number(lambda n: 0 < n <= _LONGEST_PICTURE_SIDE, f"a whole number from 1 to {_LONGEST_PICTURE_SIDE}", int)


def _folder(text: str) -> Path:
    if not text or not Path(text).is_dir():
        raise ArgumentTypeError(f"expected a folder, not {text!r}")
    return Path(text)


def _epilog(examples: str) -> str:
    return f"{_FILES}\n\nexamples:\n{indent(dedent(examples), '  ')}"


def _parser() -> ArgumentParser:
    parser = _Parser(
        prog="boxen",
        description="Exact queries on boxes, meshes and point clouds in files.",
        epilog=_epilog("\n".join(examples.splitlines()[0] for examples in _EXAMPLES.values())),
    )
    parser.add_argument("--version", action="version", version=f"boxen {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary, add_own_options in (
        ("bounds", "show the smallest box around everything", None),
        ("raycast", "show where rays hit", _add_raycast_options),
        ("find", "list the items that meet a box, sphere, plane or other shape", _add_find_options),
        ("pairs", "list the items whose boxes touch or overlap, in one file or between two", _add_pairs_options),
        (
            "clash",
            "list the parts that overlap, touch or come close, in one file or between several",
            _add_clash_options,
        ),
        ("check", "list the faults of a mesh, and say which were mended to get its solid", _add_check_options),
        ("distance", "show how far points are from a mesh, negative inside", _add_distance_options),
        ("slice", "cut a mesh by parallel planes, and show the area and outline of each section", _add_slice_options),
        ("voxelize", "mark the cells of a grid that a mesh fills", _add_voxelize_options),
        ("render", "draw a picture", _add_render_options),
    ):
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            epilog=_epilog(_EXAMPLES[name]),
        )
        command.add_argument("file", type=Path, metavar="MESH" if name in _FOR_ONE_MESH else "FILE")
        if add_own_options:
            add_own_options(command)
        if name in _FOR_ANY_ITEMS:
            _add_item_options(command)
        _add_common_options(command)
    return parser


def _add_item_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--parts", action="store_true", help="use the box of each object of a scene, not its triangles")
    add("--points", dest="as_points", action="store_true", help="a table holds points: x, y, z, and maybe more")


def _add_common_options(command: ArgumentParser) -> None:
    add_style = command.add_mutually_exclusive_group().add_argument
    add_style("--json", dest="style", action="store_const", const="json", help="print JSON")
    add_style("--csv", dest="style", action="store_const", const="csv", help="print CSV")
    add = command.add_argument
    add("--decimal", choices=("point", "comma"), help="a CSV's decimal mark, where its numbers leave that open")
    add(
        "--assets",
        type=_folder,
        action="append",
        default=[],
        metavar="FOLDER",
        help="let a model refer to files in this folder, besides those in its own; may be repeated",
    )
    add("--threads", type=_thread_count, default=0, metavar="N", help="the most threads to use (default: all cores)")
    command.set_defaults(style="text", parts=False, as_points=False)


def _add_raycast_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--origin", nargs=3, type=_finite, metavar=_XYZ, help="where the ray starts")
    add("--direction", nargs=3, type=_finite, metavar=_XYZ, help="a hit lies at origin + t * direction")
    add("--rays", type=Path, metavar="TABLE", help="many rays: a CSV or .npy with origin_x to direction_z")
    add("--t-min", type=_any_number, default=0.0, metavar="T", help="the least t (default: 0)")
    add("--t-max", type=_any_number, default=math.inf, metavar="T", help="the greatest t (default: inf)")
    add("--all", action="store_true", help="list every hit, nearest first")


def _add_find_options(command: ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add("--box", nargs=6, type=_any_number, metavar=("X0", "Y0", "Z0", "X1", "Y1", "Z1"), help="min, then max")
    add("--sphere", nargs=4, type=_finite, metavar=(*_XYZ, "R"), help="centre and radius of a solid ball")
    add("--plane", nargs=4, type=_finite, metavar=("A", "B", "C", "D"), help="the plane A x + B y + C z + D = 0")
    add("--capsule", nargs=7, type=_finite, metavar=(*_XYZ * 2, "R"), help="the two ends, then the radius")
    add("--oriented-box", nargs=12, type=_finite, metavar=_XYZ * 4, help="the centre, then the three half axes")
    add("--triangle", nargs=9, type=_finite, metavar=_XYZ * 3, help="the three corners")
    add("--point", nargs=3, type=_finite, metavar=_XYZ, help="one point")
    formats = ".xyz, .csv, .npy, .ply, or from LAS .las or .laz"
    command.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"write the points of a cloud: {formats}")


def _add_pairs_options(command: ArgumentParser) -> None:
    command.add_argument("other", nargs="?", type=Path, metavar="FILE", help="pair the first file with this one")


def _add_clash_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("others", nargs="*", type=Path, metavar="FILE", help="list only pairs of parts from different files")
    add("--within", action="store_true", help="with several files, also list the pairs within each")
    add("--shells", action="store_true", help="split a file that is one part, such as an STL, into its shells")
    add("--clearance", type=_not_negative, default=0.0, metavar="D", help="also list parts at most this far apart")
    add(
        "--tolerance",
        type=_not_negative,
        metavar="D",
        help="an overlap no deeper, or a gap no wider, is a touch; 0 is exact "
        "(default: a millionth of the model's diagonal, or the rounding in its files)",
    )
    for flag, key, summary in (
        ("--a", "side_a", "one part of each pair has this name, class or GUID; * is any text; may be repeated"),
        ("--b", "side_b", "the same for the other part"),
        ("--skip", "skip", "leave such parts out"),
    ):
        add(flag, dest=key, action="append", default=[], metavar="PATTERN", help=summary)
    add(
        "--fail-on",
        choices=("duplicate", "overlap", "touch", "close"),
        help="exit with status 3 if a clash is of this kind or one before it, or an element cannot be meshed",
    )
    add("--report", type=Path, metavar="OUT.html", help="write a page with a table and a picture of each clash")
    add("--bcf", type=Path, metavar="OUT.bcf", help="write a BCF 2.1 topic for each clash that is no touch")
    add("--picture", type=Path, metavar="OUT.png", help="draw the parts that clash in colour, and the rest in grey")
    _add_view_options(command)


def _add_check_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--parts", dest="each_part", action="store_true", help="check each object alone, not all as one mesh")
    add("--summary", action="store_true", help="print only the verdicts and the counts")
    add("--picture", type=Path, metavar="OUT.png", help="draw the faults in colour on the grey mesh")
    _add_view_options(command)


def _add_distance_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("points", type=Path, metavar="POINTS", help="a table with x, y and z, a point cloud, or a mesh's vertices")
    add("--rule", choices=("solid", "winding", "even_odd"), default="solid", help="what is inside (default: solid)")
    add("--summary", action="store_true", help="print only the least, mean, RMS, 95th percentile and greatest")
    add("--picture", type=Path, metavar="OUT.png", help="draw the points, coloured by their distance")
    _add_view_options(command)


def _add_slice_options(command: ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group().add_argument
    add("--at", nargs="+", type=_finite, metavar="H", help="the heights to cut at (default: the middle)")
    add("--step", type=_positive, metavar="H", help="cut through the middle of each layer that thick")
    add = command.add_argument
    add("--axis", choices=("x", "y", "z"), help="the axis of the heights (default: the file's up, or else z)")
    add("-o", "--output", type=Path, metavar="OUT.svg", help="draw the sections side by side, true to scale")


def _add_voxelize_options(command: ArgumentParser) -> None:
    formats = ".npz, .binvox, or a mesh of cubes: .stl, .ply, .obj, .off or .glb"
    command.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=formats)
    add = command.add_mutually_exclusive_group().add_argument
    add("--resolution", type=_count, default="64", metavar="N", help="cells along the longest axis (default: 64)")
    add("--cell-size", type=_positive, metavar="H", help="the edge of a cell")
    command.add_argument("--solid", action="store_true", help="also mark the cells inside")
    command.add_argument(
        "--rule",
        choices=("solid", "winding", "even_odd", "enclosed"),
        help="what is inside; implies --solid (default: solid)",
    )


def _add_render_options(command: ArgumentParser) -> None:
    command.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png", help="the picture to write")
    command.add_argument("--depth", type=Path, metavar="OUT.npy", help="also write each pixel's depth")
    _add_view_options(command)


def _add_view_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--size", nargs=2, type=_pixels, default=(960, 720), metavar=("W", "H"), help="in pixels (default: 960 720)")
    add("--view", nargs=3, type=_finite, metavar=_XYZ, help="the direction from the model to the camera")
    add("--up", choices=("x", "y", "z"), help="the upward axis (default: y for OBJ, PLY, OFF and glTF, else z)")
