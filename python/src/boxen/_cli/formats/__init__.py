"""Reads meshes, point clouds and scenes, with one module for each format."""

from importlib import import_module

from ..errors import FormatError, counted, warn
from ..files import Source, opened
from .assembly import Assembly

# Imported on demand, as some of their libraries are slow to load.
_MODULES = {
    ".obj": "obj",
    ".stl": "stl",
    ".ply": "ply",
    ".off": "off",
    ".gltf": "gltf.scene",
    ".glb": "gltf.scene",
    ".3mf": "three_mf",
    ".ifc": "ifc",
    ".step": "step",
    ".stp": "step",
    ".las": "las.points",
    ".laz": "las.points",
}
ASSEMBLY_SUFFIXES = tuple(_MODULES)


def read_assembly(source: Source) -> Assembly:
    """Every object of the file, after printing its warnings. Raises CommandError rather than return some of them."""
    module = import_module(f".{_MODULES[source.path.suffix.lower()]}", __name__)
    with opened(source.path) as stream:
        assembly: Assembly = module.read(stream, source)
        faulty = sum(geometry.non_finite_count() for geometry in assembly.geometries)
        if faulty == sum(len(geometry.vertices) for geometry in assembly.geometries):
            raise FormatError("none of its vertices is finite" if faulty else "it holds no triangles or points")
    for warning in assembly.warnings:
        warn(source.path, warning)
    if assembly.failures:
        warn(source.path, f"{counted(len(assembly.failures), 'element')} could not be meshed")
    for failure in assembly.failures:
        warn(source.path, f"not meshed: {failure}")
    if faulty := faulty - assembly.withheld:
        warn(source.path, f"no query meets its {counted(faulty, 'vertex that is', 'vertices that are')} not finite")
    return assembly
