"""A real CAD model, with open parts, slivers and collapsed triangles."""

from pathlib import Path

import numpy as np
import pytest
import trimesh

import boxen

ENGINE = Path("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb")

pytestmark = pytest.mark.skipif(not ENGINE.exists(), reason="needs Debian's assimp-testmodels")


def test_its_parts_clash_in_the_80_pairs_that_fcl_finds(command):
    assert command.json(f"bounds {ENGINE} --parts")["parts"] == 67
    assert command.json(f"clash {ENGINE} --tolerance 0")["count"] == 80


def test_a_character_never_passes_through_it_or_sticks(random):
    corners = trimesh.load_mesh(ENGINE, process=False).triangles
    engine = boxen.Mesh(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3), "float32")
    low, high = np.array(engine.bounds().min), np.array(engine.bounds().max)
    radius, up = np.float32(3), np.float32([0, 8, 0])

    def slide(ends, move):
        """The loop of a game. Gives the new ends, and the last contact's normal."""
        normal = None
        for _ in range(4):
            contact = engine.sweep(boxen.Capsule(*ends, radius), move)
            t = np.float32(contact.t if contact else 1)
            before, ends = ends, ends + move * t
            assert not engine.any(boxen.Capsule(*ends, np.nextafter(radius, np.float32(0))))
            assert not engine.any(boxen.Segment(before[0], ends[0]))
            if not contact:
                break
            normal = np.float32(contact.normal)
            move = (move - normal * move.dot(normal)) * (1 - t)
        return ends, normal

    landings = 0
    for path in range(1000):
        foot = np.float32([random.uniform(low[0], high[0]), high[1] + 9, random.uniform(low[2], high[2]) / 2])
        ends, normal = slide(np.array([foot, foot + up]), np.float32([0, -1e5 if path % 2 else -300, 0]))
        landings += normal is not None
        pace = np.float32([random.normal(), -1, random.normal()]) * np.float32(1000 if path % 10 == 0 else 3)
        for _ in range(6):
            ends, _ = slide(ends, pace)
        # It can get away again: back, up or down.
        gains = (np.linalg.norm(slide(ends, way)[0] - ends) for way in np.float32([-pace, up, -up]))
        assert any(gain > 0.1 for gain in gains)
    assert landings > 500
