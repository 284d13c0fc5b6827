import math

import numpy as np
import pytest
import trimesh
from PIL import Image

import boxen
from samples import OCTAHEDRON_FACES, OCTAHEDRON_VERTICES


def cube(low, high):
    return trimesh.creation.box(bounds=[[low] * 3, [high] * 3])


def bottomless_cube():
    box = cube(0, 1)
    box.update_faces(box.face_normals[:, 2] > -0.5)
    return box


def mesh_of(source, dtype="float64"):
    return boxen.Mesh(source.vertices, source.faces, dtype)


def unit_cube_field(points):
    beyond = np.abs(points.astype(float) - 0.5) - 0.5
    return np.linalg.norm(beyond.clip(0), axis=-1) + beyond.max(axis=-1).clip(max=0)


def test_a_triangle_has_a_distance_and_a_closest_point():
    triangle = boxen.Triangle((0, 0, 0), (4, 0, 0), (0, 4, 0))
    assert boxen.distance(triangle, (1, 1, -2)) == 2
    assert boxen.closest_point(triangle, (3, 3, 5)) == (2, 2, 0)
    with pytest.raises(ValueError, match="finite"):
        boxen.closest_point(triangle, (math.nan, 0, 0))


def test_the_field_of_a_cube_keeps_the_shape_of_its_points(random, dtype):
    mesh = mesh_of(cube(0, 1), dtype)
    points = random.uniform(-1, 2, (60, 50, 3)).astype(dtype)
    field, found = mesh.signed_distance(points, threads=2), mesh.nearest(points)
    assert field.dtype == found.distance.dtype == dtype
    np.testing.assert_allclose(field, unit_cube_field(points), rtol=1e-6, atol=1e-15)
    assert np.array_equal(found.distance, np.abs(field))
    np.testing.assert_allclose(np.linalg.norm(found.point - points, axis=-1), found.distance, rtol=1e-6)
    if dtype == "float64":  # in float32 a neighbouring triangle can report the same distance, and has its own point
        assert np.array_equal(found.point[field > 0], points.clip(0, 1)[field > 0])
    weights = np.stack([1 - found.u - found.v, found.u, found.v], axis=-1)[..., None]
    np.testing.assert_allclose((mesh.vertices[mesh.faces[found.index]] * weights).sum(axis=-2), found.point, atol=1e-6)
    assert np.array_equal(mesh.winding_number(points), field < 0)
    assert found[7, 9] == mesh.nearest(points[7, 9])
    assert len(found[field < 0]) == (field < 0).sum()


def test_one_point_gives_plain_numbers():
    mesh = mesh_of(cube(0, 1))
    assert [mesh.signed_distance(p) for p in ((-1, -1, 0), (-1, -1, -1), (0.5, 0.5, 0.5))] == [2**0.5, 3**0.5, -0.5]
    assert type(mesh.winding_number((0.5, 0.5, 0.5))) is float
    assert mesh.contains((0.5, 0.5, 0.5), "winding") is True


def test_nothing_within_reach_is_marked(dtype):
    mesh = boxen.Mesh(OCTAHEDRON_VERTICES, OCTAHEDRON_FACES, dtype)
    reach = mesh.nearest((3, 3, 3)).distance
    found = mesh.nearest([(3, 3, 3), (3, 3, 4), (math.nan, 0, 0)], reach)
    assert found.index.tolist() == [0, -1, -1]
    assert found.distance.tolist() == [reach, math.inf, math.inf]
    assert np.isnan(np.column_stack([found.u, found.v, found.point])[1:]).all()
    assert mesh.nearest(np.empty((0, 3))).point.shape == (0, 3)


def test_overlapping_cubes_are_one_solid_but_by_the_even_odd_rule(dtype):
    mesh = mesh_of(cube(0, 1) + cube(0.25, 1.25), dtype)
    point = (0.5, 0.6, 0.7)
    assert [mesh.contains(point, rule) for rule in ("solid", "winding", "even_odd")] == [True, True, False]
    assert (mesh.contains(point), mesh.winding_number(point)) == (True, 2)
    assert mesh.signed_distance(point, "winding") == -mesh.signed_distance(point, "even_odd") == -0.25
    assert mesh.signed_distance(point) == pytest.approx(-math.hypot(0.25, 0.3))  # to the crease at x = 1/4, z = 1
    assert boxen.voxelize(mesh, 32, solid=True).count() == 27_152
    assert boxen.voxelize(mesh, 32, solid=True, rule="winding").count() == 27_152
    with pytest.raises(ValueError, match=r"'winding'.*, not 'enclosed'"):
        mesh.contains(point, "enclosed")


def test_an_open_mesh_shows_where_it_is_open():
    mesh = mesh_of(bottomless_cube())
    assert mesh.winding_number((0.5, 0.5, 0.5)) == pytest.approx(5 / 6, abs=1e-12)
    assert not mesh.contains((0.5, 0.4, -1000), "winding")
    edges = mesh.boundary_edges()
    assert edges.shape == (4, 2, 3)
    assert not edges[..., 2].any()
    assert mesh_of(cube(0, 1)).boundary_edges().shape == (0, 2, 3)


@pytest.mark.parametrize("name", ["points.csv", "points.xyz", "points.npy", "points.ply"])
def test_the_command_measures_points(command, random, name):
    cube(0, 1).export("cube.stl")
    points = random.integers(-64, 128, (200, 3)) / 64
    np.savetxt("points.csv", points[:, ::-1], delimiter=",", header="Z,Y,X", comments="")
    np.savetxt("points.xyz", points)
    np.save("points.npy", points)
    trimesh.PointCloud(points).export("points.ply")
    field = unit_cube_field(points)
    result = command.json("distance cube.stl", name)
    assert [row["distance"] for row in result["points"]] == pytest.approx(field)
    assert np.linalg.norm([row["nearest"] for row in result["points"]] - points, axis=1) == pytest.approx(abs(field))
    summary = {
        "least": field.min(),
        "mean": field.mean(),
        "rms": np.linalg.norm(field) / 200**0.5,
        "p95": np.quantile(abs(field), 0.95),
        "greatest": field.max(),
    }
    assert result["summary"] == pytest.approx(summary)
    alone = command.json("distance cube.stl --summary", name)
    assert (alone.pop("unit"), alone.pop("up"), len(alone.pop("files"))) == (None, None, 2)
    assert alone == pytest.approx({"points": 200, **summary})


def test_the_picture_is_blue_inside_and_red_outside(command):
    cube(0, 1).export("cube.stl")
    np.save("points.npy", [(0.5, 0.5, 0.5), (1.5, 0.5, 0.5)])
    command.output("distance cube.stl points.npy --picture out.png --size 300 200 --view 0 -1 0")
    pixels = np.asarray(Image.open("out.png"), int)
    redness = pixels[..., 0] - pixels[..., 2]
    for band in (redness[:150], redness[160:174]):  # the points, and the legend
        assert band[:, :150].min() < -100 < 100 < band[:, 150:].max()


def test_the_command_names_a_bad_point_and_leaves_no_picture(command, tmp_path):
    cube(0, 1).export("cube.stl")
    (tmp_path / "points.csv").write_text("x,y,z\n1,2,3\n1,inf,3\n")
    assert "row 3, column y" in command.error("distance cube.stl points.csv --picture out.png")
    assert {path.name for path in tmp_path.iterdir()} == {"cube.stl", "points.csv"}


def test_the_command_fills_an_open_mesh_but_by_the_even_odd_rule(command):
    bottomless_cube().export("open.stl")
    assert "pass --solid and no --rule" in command.error("voxelize open.stl -o out.npz --rule even_odd")
    assert command.json("voxelize open.stl -o out.npz --resolution 8 --solid")["filled"] == 512
    assert command.json("voxelize open.stl -o out.npz --resolution 8 --rule winding")["filled"] == 512
