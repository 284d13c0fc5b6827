"""Checks a trajectory of the Franka Panda arm against itself, a table and a post.

Pinocchio does the kinematics. It needs: pip install pin example-robot-data
"""

from importlib.metadata import distribution

import coal
import numpy as np
import pinocchio

import boxen

SHARE = distribution("example-robot-data").locate_file("cmeel.prefix/share")
PANDA = f"{SHARE}/example-robot-data/robots/panda_description"


def shape_of(geometry: coal.CollisionGeometry) -> boxen.Mesh | boxen.Box:
    if isinstance(geometry, coal.Box):
        return boxen.Box(-geometry.halfSide, geometry.halfSide)
    faces = [[geometry.tri_indices(i)[k] for k in range(3)] for i in range(geometry.num_tris)]
    return boxen.Mesh(geometry.vertices(), faces)


def main() -> None:
    urdf = f"{PANDA}/urdf/panda.urdf"
    model = pinocchio.buildModelFromUrdf(urdf)
    arm = pinocchio.buildGeomFromUrdf(model, urdf, pinocchio.GeometryType.COLLISION, package_dirs=[str(SHARE)])
    arm.addAllCollisionPairs()
    pinocchio.removeCollisionPairs(model, arm, f"{PANDA}/srdf/panda.srdf")  # such as neighbouring links

    obstacles = {
        "the table": boxen.Box((-1, -1, -0.1), (1, 1, 0)),
        "the post": boxen.Convex.cylinder((0.25, 0.2, 0), (0.25, 0.2, 1), 0.03),
    }
    links = list(arm.geometryObjects)
    names = [link.name for link in links] + list(obstacles)
    pairs = [(pair.first, pair.second) for pair in arm.collisionPairs]
    moving = range(1, len(links))  # the base stands on the table
    pairs += [(i, j) for i in moving for j in range(len(links), len(names))]
    bodies = boxen.Bodies([*(shape_of(link.geometry) for link in links), *obstacles.values()], pairs)

    # The arm swings round by its first joint. The obstacles keep the identity as their pose.
    path = np.tile([0, -0.785, 0, -2.356, 0, 1.571, 0.785, 0.02, 0.02], (200, 1))
    path[:, 0] = np.linspace(-1.5, 1.5, len(path))
    poses = np.tile(np.eye(4), (len(path), len(names), 1, 1))
    data, placed = model.createData(), arm.createData()
    for step, joints in enumerate(path):
        pinocchio.updateGeometryPlacements(model, data, arm, placed, joints)
        poses[step, : len(links)] = [pose.homogeneous for pose in placed.oMg]

    collides = bodies.collides(poses, threads=0)
    first = int(collides.argmax())
    before = bodies.separations(poses[first - 1])
    print(f"{collides.sum()} of {len(path)} steps collide, from step {first} on")
    print(f"A step before, {names[before.a]} is {1000 * before.distance:.1f} mm from {names[before.b]}")


if __name__ == "__main__":
    main()
