"""first_hits, for containers and meshes."""

from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Precision, common_length, real_array, thread_count
from ._results import Hits, MeshHits

if TYPE_CHECKING:
    from ._native import _RayTarget

H = TypeVar("H", bound=Hits)


def cast_rays(
    target: "_RayTarget",
    result: type[H],
    dtype: Precision,
    rays: tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike],
    threads: int,
) -> H:
    """`rays` holds the origins, the directions, t_min and t_max."""
    columns = {
        "origins": real_array(rays[0], "origins", ("n", 3), (3,), dtype=dtype).reshape(-1, 3),
        "directions": real_array(rays[1], "directions", ("n", 3), (3,), dtype=dtype).reshape(-1, 3),
        "t_min": real_array(rays[2], "t_min", ("n",), (), dtype=dtype).reshape(-1),
        "t_max": real_array(rays[3], "t_max", ("n",), (), dtype=dtype).reshape(-1),
    }
    count = common_length(**columns)
    hit, index = np.empty(count, bool), np.empty(count, np.int64)
    items = [(), (3,), (3,), (), ()] if result is MeshHits else [(), (3,), (3,)]
    reals = [np.empty((count, *item), dtype) for item in items]
    target.first_hits(list(columns.values()), hit, index, reals, thread_count(threads))
    return result(hit, index, *reals)
