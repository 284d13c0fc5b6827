"""One small object of each kind. Run this to write the fixtures of a new kind or format version; old ones stay."""

import pickle
from pathlib import Path

import boxen
from boxen._pickling import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "pickles"


def samples():
    box, ray = boxen.Box((0, 0, 0), (1, 2, 3)), boxen.Ray((-1, 0.5, 0.5), (1, 0, 0), 0, 9)
    tree = boxen.BoxTree([box.translated((i, 0, 0)) for i in range(4)])
    array = boxen.BoxArray(tree.boxes, dtype="float32")
    for container in (tree, array):
        container.remove(2)
        container.update(1, boxen.Box())
    mesh = boxen.Mesh([[0, 0, 0], [0, 4, 0], [0, 0, 2], [1, 0, 0]], [[0, 1, 2], [0, 1, 3]])
    moving = (box.translated((-2, 0, 0)), (4, 0, 0))
    scene = boxen.Scene()
    for x in (0, 9, 2):
        scene.insert(mesh, boxen.Mat4.translation((x, 0, 0)))
    scene.remove(1)
    objects = [
        *(scene, scene.first_hit(ray), scene.first_hits(ray.origin, [ray.direction, -ray.direction])),
        *(scene.nearest([(1, 1, 0), (9, 9, 9)], 2), scene.sweep(boxen.Sphere((-4, 1, 1), 1), (8, 0, 0))),
        *(scene.closest_points(0, 2), scene.clashes(1)),
        *(box, ray, tree, array, mesh, box.max, boxen.Mat4.from_row_major(range(16))),
        *(boxen.Segment(box.min, box.max), boxen.Plane((1, 2, 3), 4), boxen.Sphere((1, 2, 3), 4), mesh.triangle(1)),
        *(boxen.Interior(box), mesh.nearest([(1, 1, 0), (9, 9, 9)], 2)),
        *(boxen.OrientedBox.from_box(box), boxen.Capsule(box.min, box.max, 4)),
        mesh.sweep(boxen.Sphere((-4, 1, 1), 1), (8, 0, 0)),
        boxen.Frustum.from_matrix(boxen.Mat4(), boxen.Depth.zero_to_one),
        *(boxen.entrance(box, ray), boxen.clip(box, ray), boxen.sweep(*moving, box)),
        *(tree.first_hit(ray), tree.first_hit_with(ray, lambda *_: 1.5), tree.sweep(*moving), mesh.first_hit(ray)),
        *(target.first_hits(ray.origin, [ray.direction, -ray.direction]) for target in (tree, mesh)),
        *(boxen.Grid(box, (1, 2, 3), dtype="float32"), boxen.voxelize(mesh, resolution=8)),
        *(boxen.surface_hit(mesh.triangle(0), ray), tree.find_points(box.max), tree.nearest(box.max, 2)),
        mesh.all_hits_each(ray.origin, ray.direction),
        *(convex := boxen.Convex(mesh.vertices, 0.5), bodies := boxen.Bodies([mesh, convex, box], [(2, 1)])),
        *(boxen.separation(moving[0], box), boxen.separation_each([moving[0]], box)),
        bodies.separations([[boxen.Mat4.translation((-x, 0, 0)) for x in (0, 9, 0)]], 1),
        mesh.move_and_slide(boxen.Sphere((-1, 1, 1), 1), (8, 0.25, 0)),
        mesh.sample(2),
        *(boxen.Side.crossing, boxen.Containment.inside, boxen.Depth.zero_to_one),
    ]
    return {type(sample).__name__: sample for sample in objects}


if __name__ == "__main__":
    folder = FIXTURES / f"version-{FORMAT_VERSION}"
    folder.mkdir(exist_ok=True)
    for name, sample in samples().items():
        if not (path := folder / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(sample, protocol=4))
