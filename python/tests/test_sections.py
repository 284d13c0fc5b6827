import itertools
from pathlib import Path
from xml.etree import ElementTree

import manifold3d
import numpy as np
import pytest
import trimesh

import boxen
from boxen import Mesh, OrientedBox, Plane
from real_meshes import real_meshes

SVG = "{http://www.w3.org/2000/svg}"


def area_of(loops):
    assert all((loop[0] == loop[-1]).all() for loop in loops)
    return sum(np.cross(loop[:-1] - loop[0], loop[1:] - loop[0])[:, 2].sum() for loop in loops) / 2


def mesh_of(*solids):
    parts = [solid.to_mesh64() for solid in solids]
    whole = trimesh.util.concatenate(
        [trimesh.Trimesh(p.vert_properties[:, :3], p.tri_verts, process=False) for p in parts]
    )
    return Mesh(whole.vertices, whole.faces)


def test_overlapping_parts_have_the_area_of_their_union_by_manifold(random):
    kind = manifold3d.Manifold
    for _ in range(10):
        parts = [kind.sphere(1) - kind.sphere(0.8), kind.cube((3, 1, 1)), kind.cylinder(2, 0.5), kind.cube((1, 1, 4))]
        parts = [
            part.rotate(tuple(random.uniform(0, 360, 3))).translate(tuple(random.normal(size=3) / 2 + 500))
            for part in parts
        ]
        mesh, union = mesh_of(*parts), kind.batch_boolean(parts, manifold3d.OpType.Add)
        heights = random.choice(mesh.vertices[:, 2], 20)
        areas = list(map(area_of, mesh.sections((0, 0, 1), heights, threads=2)))
        assert areas == pytest.approx([union.slice(height).area() for height in heights], abs=1e-5)


def test_real_models_close_through_their_vertices_and_hold_what_contains_does(random):
    meshes = (Mesh(vertices, faces) for _, vertices, faces in real_meshes("assimp-testmodels"))
    closed = [mesh for mesh in meshes if mesh.is_closed()]
    inside = 0
    for mesh in closed:
        heights = random.choice(mesh.vertices[:, 2], 10)
        for height, loops in zip(heights, mesh.sections((0, 0, 1), heights), strict=True):
            assert area_of(loops) >= -1e-12 * mesh.bounds().max_size() ** 2
            if not loops or len(mesh.spanned_edges()) or not mesh.mended_orientation().all():
                continue
            points = random.uniform(*np.array(mesh.bounds()), (20, 3))
            points[:, 2] = np.nextafter(height, np.inf)
            ways = [(loop[:, :2] - points[:, None, :2]) @ [1, 1j] for loop in loops]
            windings = np.rint(sum(np.angle(way[:, 1:] / way[:, :-1]).sum(axis=1) for way in ways) / (2 * np.pi))
            assert windings.tolist() == mesh.contains(points).astype(int).tolist()
            inside += windings.sum()
    assert len(closed) > 20 and inside > 500


def test_sections_and_curves_are_lists_of_arrays(dtype):
    cube = trimesh.creation.box(bounds=[[0, 0, 0], [2, 2, 2]])
    mesh = Mesh(cube.vertices, cube.faces, dtype)
    (square,) = mesh.section(Plane((0, 0, 1), -1))
    assert square.dtype == dtype and square.tolist() == [[0, 0, 1], [2, 0, 1], [2, 2, 1], [0, 2, 1], [0, 0, 1]]
    assert list(map(len, mesh.sections((0, 0, 1), [2, 0, 9]))) == [0, 1, 0] and mesh.sections((0, 0, 1), []) == []
    (curve,) = mesh.intersection_curves(Mesh(cube.vertices + 1, cube.faces, dtype))
    assert len(curve) == 7 and np.linalg.norm(np.diff(curve, axis=0), axis=1).sum() == 6
    for normal, offset in (((0, 0, 0), 1), ((0, np.inf, 0), 1), ((0, 0, 1), np.nan)):
        with pytest.raises(ValueError, match="a section needs"):
            mesh.sections(normal, [offset])


def test_normals_areas_and_samples_are_those_of_trimesh(dtype):
    ball = trimesh.creation.uv_sphere()
    mesh = Mesh(ball.vertices, ball.faces, dtype)
    assert np.allclose(mesh.normals(), ball.face_normals, atol=1e-4) and np.allclose(
        mesh.areas(), ball.area_faces, atol=1e-7
    )
    points, indices = found = mesh.sample(20_000, seed=2**64 - 1)
    assert np.abs(((points - ball.triangles[indices, 0]) * ball.face_normals[indices]).sum(axis=1)).max() < 1e-6
    assert np.histogram(found.points[:, 2], 4, (-1, 1))[0] == pytest.approx([5000] * 4, abs=250)  # Archimedes
    assert (mesh.sample(9, 2**64 - 1).points == points[:9]).all() and (mesh.sample(9).points != points[:9]).any()


def test_quads_may_be_concave():
    dart = [[0, 0, 0], [4, 0, 0], [1, 1, 0], [0, 4, 0]]
    mesh = Mesh(dart, [np.roll(range(4), shift) for shift in range(4)])
    assert mesh.faces.shape == (8, 3) and mesh.areas().tolist() == [2] * 8 and (mesh.normals()[:, 2] == 1).all()
    with pytest.raises(ValueError, match=r"pass faces\[:, 1:\]"):
        Mesh(dart, [[3, 0, 1, 2], [3, 0, 2, 3]])
    with pytest.raises(IndexError, match=r"faces\[0\] is \[0, 1, 2, 4\]"):
        Mesh(dart, [[0, 1, 2, 4]])


def test_oriented_boxes_come_as_datasets_store_them(random):
    rows = np.hstack([random.normal(size=(5, 3)) * 30, random.uniform(1, 4, (5, 3)), random.normal(size=(5, 1))])
    boxes = [OrientedBox.from_center_size(row[:3], row[3:6], boxen.Mat4.rotation((0, 0, 1), row[6])) for row in rows]
    assert np.allclose(boxen.oriented_boxes(rows), boxes)
    assert np.allclose(OrientedBox.from_center_size_yaw(rows[0, :3], rows[0, 3:6], rows[0, 6]), boxes[0])
    signs = random.permutation(list(itertools.product((-1, 1), repeat=3)))
    corners = np.array([np.array(box.center) + signs @ np.array(box.half_axes) for box in boxes])
    assert np.allclose(boxen.iou_matrix(corners, rows), boxen.iou_matrix(boxes, boxes))
    assert boxen.iou(OrientedBox.from_corners(corners[0].round(2)), boxes[0]) > 0.98
    assert boxen.contains_each(rows[:, None], points=rows[:, :3]).diagonal().all()
    corners[3, 0] += 5
    with pytest.raises(ValueError, match=r"not the corners of a box \(box 3\)"):
        boxen.oriented_boxes(corners)


@pytest.fixture
def tube(command):
    """4 by 2 and 3 high, with a square hole of 1 near one corner."""
    kind = manifold3d.Manifold
    mesh = mesh_of(kind.cube((4, 2, 3)) - kind.cube((1, 1, 9)).translate((0.5, 0.25, -1)))
    model = trimesh.Trimesh(mesh.vertices, mesh.faces)
    model.export("tube.stl")
    return model


def test_slice_measures_each_layer(command, tube):
    assert command.output("slice tube.stl --step 1.5 --csv").splitlines() == [
        "height,area,length,loops,open",
        "0.75,7.0,16.0,2,0",
        "2.25,7.0,16.0,2,0",
    ]
    found = command.json("slice tube.stl --axis x --at 1 -1 3")
    assert [(row["area"], row["loops"]) for row in found["sections"]] == [(3, 2), (0, 0), (6, 1)]
    assert found["sections"][2]["polylines"] == [[[3, 0, 0], [3, 2, 0], [3, 2, 3], [3, 0, 3], [3, 0, 0]]]
    assert [row["height"] for row in command.json("slice tube.stl --step 0.1")["sections"]] == [
        i / 100 for i in range(5, 300, 10)
    ]
    assert [row["height"] for row in command.json("slice tube.stl --step 10")["sections"]] == [1.5]
    tube.export("tube.glb")
    assert [command.json("slice tube.glb")[key] for key in ("axis", "unit")] == ["y", "meter"]
    assert command.json("slice tube.glb")["sections"][0]["area"] == 9


def test_slice_gives_no_area_for_an_open_outline(command, tube):
    tube.update_faces(tube.triangles_center[:, 0] < 4)
    tube.export("open.stl")
    assert command.output("slice open.stl --csv").splitlines()[1] == "1.5,,14.0,1,1"
    assert command.json("slice open.stl")["sections"][0]["area"] is None
    rows = [line.split() for line in command.output("slice open.stl --at 1.5 99").splitlines()]
    assert [row[1] for row in rows[1:3]] == ["none", "0"]


def test_slice_draws_true_to_scale_with_its_name_as_text(command, tube):
    tube.export(name := "<b>&\x1b.glb")
    command.output(f"slice {name} --axis z --at 1 2 9 -o plan.svg")
    drawing = ElementTree.parse("plan.svg").getroot()
    assert drawing.find(f"{SVG}title").text == r"<b>&\x1b.glb"
    assert float(drawing.get("width").removesuffix("mm")) == 1000 * float(drawing.get("viewBox").split()[2])
    assert [group.find(f"{SVG}text").text for group in drawing.iter(f"{SVG}g")] == ["z = 1.0", "z = 2.0", "z = 9.0"]
    path = next(drawing.iter(f"{SVG}path"))
    assert path.get("fill-rule") == "nonzero"
    assert path.get("d") == "M0.0,2.0 4.0,2.0 4.0,0.0 0.0,0.0Z M0.5,1.75 0.5,0.75 1.5,0.75 1.5,1.75Z"


def test_slice_refuses_what_it_cannot_do(command, tube):
    assert "the limit is 1,000,000" in command.error("slice tube.stl --step 1e-9 -o plan.svg")
    assert "must end in .svg" in command.error("slice tube.stl -o plan.png")
    assert "not allowed with" in command.error("slice tube.stl --step 1 --at 1")
    Path("points.xyz").write_text("0 0 0\n")
    assert "needs a mesh" in command.error("slice points.xyz")
    assert not Path("plan.svg").exists()
