"""The Franka Panda arm against itself and some obstacles, in many configurations."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import distribution

import coal
import numpy as np
import pinocchio
from rows import Row, Run, timed

import boxen

CONFIGURATIONS = 10_000
SHARE = distribution("example-robot-data").locate_file("cmeel.prefix/share")
PANDA = f"{SHARE}/example-robot-data/robots/panda_description"
OBSTACLES = (((0, 0, -0.06), (2, 2, 0.1)), ((0.45, 0.3, 0.5), (0.1, 0.1, 1)), ((-0.2, -0.55, 0.6), (0.8, 0.3, 0.04)))


def arm_among_obstacles() -> tuple[pinocchio.Model, pinocchio.GeometryModel]:
    urdf = f"{PANDA}/urdf/panda.urdf"
    model = pinocchio.buildModelFromUrdf(urdf)
    cell = pinocchio.buildGeomFromUrdf(model, urdf, pinocchio.GeometryType.COLLISION, package_dirs=[str(SHARE)])
    for i, (center, size) in enumerate(OBSTACLES):
        pose = pinocchio.SE3(np.eye(3), np.array(center, float))
        cell.addGeometryObject(pinocchio.GeometryObject(f"obstacle {i}", 0, 0, pose, coal.Box(*size)))
    cell.addAllCollisionPairs()
    pinocchio.removeCollisionPairs(model, cell, f"{PANDA}/srdf/panda.srdf")
    return model, cell


def shape_of(geometry: coal.CollisionGeometry) -> boxen.Mesh | boxen.Box:
    if isinstance(geometry, coal.Box):
        return boxen.Box(-geometry.halfSide, geometry.halfSide)
    faces = [[geometry.tri_indices(i)[k] for k in range(3)] for i in range(geometry.num_tris)]
    return boxen.Mesh(geometry.vertices(), faces)


def less_kinematics(work: Callable[[], list[bool]], kinematics: Callable[[], object]) -> Run:
    def run() -> tuple[float, int]:
        seconds, count = timed(work, sum)()
        start = time.perf_counter()
        kinematics()
        return seconds - (time.perf_counter() - start), count

    return run


def rows_of_arms() -> Iterator[Row]:
    model, cell = arm_among_obstacles()
    joints = np.random.default_rng(1).uniform(
        model.lowerPositionLimit, model.upperPositionLimit, (CONFIGURATIONS, model.nq)
    )
    data, placed = model.createData(), cell.createData()
    for request in placed.collisionRequests:
        request.enable_contact = False
    place = partial(pinocchio.updateGeometryPlacements, model, data, cell, placed)
    poses = np.array([place(q) or [pose.homogeneous for pose in placed.oMg] for q in joints])
    pairs = [(pair.first, pair.second) for pair in cell.collisionPairs]
    bodies = boxen.Bodies([shape_of(part.geometry) for part in cell.geometryObjects], pairs)

    manager = pinocchio.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, cell, placed)
    modes = {
        "pair by pair": lambda q: pinocchio.computeCollisions(model, data, cell, placed, q, True),
        "broad phase": lambda q: pinocchio.computeCollisions(model, data, manager, q, True),
    }
    for mode, collides in modes.items():
        yield Row(
            f"`Bodies.collides`, an arm in {CONFIGURATIONS:,} configurations: Pinocchio and coal, {mode}",
            timed(partial(bodies.collides, poses), np.sum),
            less_kinematics(lambda ask=collides: list(map(ask, joints)), lambda: list(map(place, joints))),
            rounds=5,
            aim=3,
        )
