import copy
import inspect
import multiprocessing
import pickle
import re
from functools import partial

import numpy as np
import pytest

import boxen
from boxen import _pickling
from pickled_samples import FIXTURES, samples
from samples import lattice_boxes

SAMPLES = samples()


def contents(thing):
    if isinstance(thing, boxen.BoxTree | boxen.BoxArray):
        removed = [thing.is_removed(i) for i in range(len(thing))]
        return type(thing), thing.dtype, list(thing), removed, thing.find(boxen.Box.everything()).tolist()
    if isinstance(thing, boxen.Mesh):
        return thing.dtype, thing.vertices.tolist(), thing.faces.tolist(), thing.bounds()
    if isinstance(thing, boxen.Scene):
        slots = [None if thing.is_removed(i) else (contents(thing.mesh(i)), thing.matrix(i)) for i in range(len(thing))]
        return thing.dtype, slots, thing.bounds()
    if isinstance(thing, boxen.Bodies):
        return thing.dtype, list(map(contents, thing.shapes)), thing.pairs.tolist()
    if isinstance(thing, boxen.Found | boxen.HitLists | boxen.Neighbors | boxen.Samples):
        return type(thing), [part.tolist() if isinstance(part, np.ndarray) else part for part in thing]
    return type(thing), thing


def test_every_class_has_a_sample_and_a_fixture():
    classes = {name for name in boxen.__all__ if inspect.isclass(getattr(boxen, name))} - {"DtypeError"}
    assert classes == set(SAMPLES) == {path.stem for path in FIXTURES.glob(f"version-{_pickling.FORMAT_VERSION}/*")}


@pytest.mark.parametrize("name", SAMPLES)
def test_round_trip(name):
    sample = SAMPLES[name]
    copies = [pickle.loads(pickle.dumps(sample, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    for duplicate in (*copies, copy.copy(sample), copy.deepcopy(sample)):
        assert contents(duplicate) == contents(sample)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*.pickle")), ids=lambda path: path.stem)
def test_stored_pickles_still_load(path):
    assert contents(pickle.loads(path.read_bytes())) == contents(SAMPLES[path.stem])


def test_a_loaded_tree_keeps_its_indices_and_is_its_own():
    tree = pickle.loads(pickle.dumps(SAMPLES["BoxTree"]))
    assert tree.find(boxen.Box.everything()).tolist() == [0, 3]
    assert [tree.insert(tree[0]), tree.insert(tree[0])] == [2, 4]
    assert len(SAMPLES["BoxTree"]) == 4


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(_pickling, "FORMAT_VERSION", 99)
        data = pickle.dumps(SAMPLES["Mesh"])
    with pytest.raises(pickle.UnpicklingError, match=r"Mesh .* format version 99.* upgrade boxen"):
        pickle.loads(data)


class LabelledTree(boxen.BoxTree):
    def __init__(self, labelled):
        super().__init__(list(labelled.values()))
        self.labels = list(labelled)


def test_a_subclass_keeps_its_class_and_attributes():
    tree = pickle.loads(pickle.dumps(LabelledTree({"crate": SAMPLES["Box"]})))
    assert (type(tree), tree.labels, tree[0]) == (LabelledTree, ["crate"], SAMPLES["Box"])


class NamedGrid(boxen.Grid):
    __slots__ = ("__name", "unset")

    def __init__(self, name):
        super().__init__(SAMPLES["Box"], (1, 2, 3))
        self.__name = name

    def name(self):
        return self.__name


class FullVoxels(boxen.Voxels):
    def __init__(self, grid):
        super().__init__(np.ones(grid.counts()), grid)


def test_a_subclass_keeps_its_slots_whatever_its_constructor_takes():
    voxels = pickle.loads(pickle.dumps(FullVoxels(NamedGrid("room"))))
    assert (type(voxels), voxels.count(), voxels.grid.name()) == (FullVoxels, 6, "room")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_pickle_names_no_module_that_may_move(name):
    assert set(re.findall(rb"boxen[\w.]*", pickle.dumps(SAMPLES[name], 0))) == {b"boxen._pickling"}


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_multiprocessing_after_threads_have_run(method, random):
    tree = boxen.BoxTree(lattice_boxes(random, 200))
    cast = partial(tree.first_hits, (0, 0, 20), threads=2)
    batches = random.normal(size=(3, 20_000, 3))
    expected = list(map(cast, batches))
    assert np.any(expected[0].hit)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(cast, batches).get(timeout=120) == expected
