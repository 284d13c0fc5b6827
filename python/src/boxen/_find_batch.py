"""`find` for arrays of shapes, in containers, meshes and scenes."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from ._arguments import Precision, box_array, common_length, real_array, thread_count
from ._bounds import Boxes, as_boxes
from ._pairs import Found

if TYPE_CHECKING:
    from ._native import _Target


class FindBatches:
    __slots__ = ()

    @property
    def dtype(self) -> Precision:
        """The type in which the numbers are held."""
        raise NotImplementedError

    def find_boxes(self, boxes: Boxes, *, threads: int = 1) -> Found:
        """`find` for each box, as (indices, offsets): those of box i are indices[offsets[i]:offsets[i + 1]]."""
        queries = box_array(as_boxes(boxes), "boxes", self.dtype)
        return Found(*self._target(threads).find_boxes(queries, thread_count(threads)))

    def find_points(self, points: ArrayLike, *, threads: int = 1) -> Found:
        """As `find_boxes`, for (n, 3) points. They are not rounded to `dtype`."""
        queries = real_array(points, "points", ("n", 3), (3,))
        return Found(*self._target(threads).find_points(queries, thread_count(threads)))

    def find_spheres(self, centers: ArrayLike, radii: ArrayLike, *, threads: int = 1) -> Found:
        """As `find_boxes`, for (n, 3) centres and (n,) radii. Either may also be one value for all spheres."""
        centers = real_array(centers, "centers", ("n", 3), (3,), dtype=self.dtype).reshape(-1, 3)
        radii = real_array(radii, "radii", ("n",), (), dtype=self.dtype).reshape(-1)
        count = common_length(centers=centers, radii=radii)
        return Found(*self._target(threads).find_spheres(count, centers, radii, thread_count(threads)))

    def _target(self, threads: int = 1) -> "_Target":
        """What answers a batch. No later change touches it."""
        raise NotImplementedError
