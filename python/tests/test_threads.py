import dis
import gc
import itertools
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import boxen
from samples import lattice_boxes

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

# 40,000 triangles whose boxes all hold the origin, so that no tree can prune: every call below would take minutes.
SLOW_SETUP = """
import numpy as np, boxen
random = np.random.default_rng(0)
vertices = random.uniform(1, 2, (40_000, 3, 3)) * [[1, 1, 1], [-1, -1, 1], [1, -1, -1]]
mesh = boxen.Mesh(vertices.reshape(-1, 3), np.arange(120_000).reshape(-1, 3))
tree = boxen.BoxTree(np.tile([-1, -1, -1, 1, 1, 1], (40_000, 1)))
points = random.uniform(-0.1, 0.1, (500_000, 3))
shell = boxen.BoxTree.from_points(vertices[:, 0] / np.linalg.norm(vertices[:, 0], axis=1, keepdims=True))
"""
SLOW_CALLS = [
    "mesh.first_hits(points, points, threads={})",
    "mesh.all_hits_each(points, points, threads={})",
    "mesh.contains(points, threads={})",
    "shell.nearest(points / 1e6, threads={})",
    "boxen.voxelize(mesh, 1000, threads={})",
    # Few queries, each of much work.
    "tree.nearest(points[:600], k=40_000, threads={})",
]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("call", SLOW_CALLS)
def test_ctrl_c_stops_a_long_call(call, threads):
    """The signal comes from a thread that can only run if the call has released the GIL."""
    script = f"""{SLOW_SETUP}
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, (os.getpid(), {int(signal.SIGINT)})).start()
try:
    {call.format(threads)}
except KeyboardInterrupt:
    print("stopped", tree.count((0, 0, 0)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout == "stopped 40000\n"


def test_python_exits_cleanly_while_a_daemon_thread_queries():
    script = f"""{SLOW_SETUP}
import threading
started = threading.Event()
def query():
    while True:
        boxen.bounds_of(points[:100_000])
        started.set()
threading.Thread(target=query, daemon=True).start()
started.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_query_sees_one_state_while_another_thread_updates(container, random):
    here = lattice_boxes(random, 500)
    held = container(here)
    origins = here[:, :3] + (0, 0, 50)
    states = [container(boxes).first_hits(origins, (0, 0, -1)) for boxes in (here, here - (0, 0, 9, 0, 0, 9))]
    finished = threading.Event()

    def change():
        while not finished.is_set():
            for drop in (9, 0):
                held.refit(here - (0, 0, drop, 0, 0, drop))
                held.update(7, held[7])

    def query():
        return {states.index(held.first_hits(origins, (0, 0, -1), threads=2)) for _ in range(100)}

    with ThreadPoolExecutor(3) as pool:
        changer = pool.submit(change)
        try:
            seen = [future.result() for future in [pool.submit(query), pool.submit(query)]]
        finally:
            finished.set()
        changer.result()
    assert set.union(*seen) <= {0, 1}
    assert np.array_equal(held.boxes.reshape(-1, 6), here)


def output_of(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True).stdout


TWO_STATES = """
import os, signal, threading, numpy as np, boxen
states = [np.tile(np.random.default_rng(seed).random((50_000, 3)), 2) for seed in (0, 1)]
held = boxen.{}(states[0])
def state():
    return [np.array_equal(held.boxes.reshape(-1, 6), boxes) for boxes in states].index(True)
"""


def test_a_child_forked_amid_queries_and_changes_gets_a_whole_container(container):
    script = f"""{TWO_STATES.format(container.__name__)}
started = threading.Event()
def work():
    while True:
        for boxes in states:
            held.refit(boxes)
            held.nearest((0, 0, 0))
            started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
for _ in range(8):
    if (child := os.fork()) == 0:
        signal.alarm(5)
        point = states[state()][7, :3]
        held.remove(3)
        os._exit(int(held.nearest(point)[1][0]))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), end="")
"""
    assert output_of(script) == "7" * 8


def test_a_child_forked_amid_threaded_calls_makes_its_own():
    script = """
import os, signal, sys, threading, warnings, numpy as np, boxen
warnings.simplefilter("ignore", DeprecationWarning)
tree = boxen.BoxTree([[i, 0, 0, i + 1, 1, 1] for i in range(1000)])
origins = np.arange(1000)[:, np.newaxis] * [1, 0, 0] + [0.5, 0.5, 9]
def is_right():
    return tree.first_hits(origins, (0, 0, -1), threads=2).index.tolist() == list(range(1000))
def work():
    while is_right():
        pass
threading.Thread(target=work, daemon=True).start()
statuses = set()
for _ in range(100):
    if (child := os.fork()) == 0:
        signal.alarm(20)
        sys.exit(not is_right())
    statuses.add(os.waitpid(child, 0)[1] if is_right() else None)
print(statuses)
"""
    assert output_of(script) == "{0}\n"


def at_each_step(action, handler):
    """Runs the action again and again, with the handler called at its first call, store or return, then its second."""
    for when in itertools.count():
        steps = itertools.count()

        def trace(frame, event, argument, when=when, steps=steps):
            frame.f_trace_opcodes = True
            # Not at every bytecode: no handler runs in the midst of entering or leaving a with statement.
            is_safe = event == "opcode" and dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith(("STORE", "RET"))
            if (is_safe or event == "call") and next(steps) == when:
                handler()
            return trace

        sys.settrace(trace)
        try:
            action()
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(None)
        yield
        if next(steps) <= when:
            return


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupt_leaves_an_instance_wholly_there_or_not():
    mesh, scene = boxen.Mesh(np.eye(3), [[0, 1, 2]]), boxen.Scene()

    def change():
        scene.insert(mesh)
        scene.remove(scene.insert(mesh))

    for _ in at_each_step(change, interrupt):
        present = scene.find(boxen.Box.everything()).tolist()
        assert all(scene.mesh(instance) is mesh for instance in present)
        assert pickle.loads(pickle.dumps(scene)).find(boxen.Box.everything()).tolist() == present
        assert f"of {len(present)} instances" in repr(scene)


def test_a_scene_frees_its_meshes_also_in_a_cycle():
    class Owned(boxen.Mesh):
        pass

    scene, meshes = boxen.Scene(), [Owned(np.eye(3), [[0, 1, 2]]) for _ in range(2)]
    meshes[1].scene = scene
    first, second = map(weakref.ref, meshes)
    assert list(map(scene.insert, meshes)) == [0, 1]
    del meshes
    scene.remove(0)
    assert first() is None and second() is scene.mesh(1)
    del scene
    gc.collect()
    assert second() is None


def test_the_batches_of_an_array_see_what_a_signal_handler_did():
    array = boxen.BoxArray([[0, 0, 0, 1, 1, 1]])

    def insert():
        array.insert(array[0])

    def count():
        return len(array.find_points([(0, 0, 0)])[0])

    for action, handler in ((lambda: (insert(), count()), insert), (insert, count)):
        for _ in at_each_step(action, handler):
            assert count() == len(array)


def test_a_refit_that_ctrl_c_stops_changes_nothing(container):
    """The signal is due at some time in the call. If it comes before the new boxes are in, they never go in."""
    script = f"""{TWO_STATES.format(container.__name__)}
outcomes = set()
def stop(number, frame):
    # Only while the extension is at work, or as it returns.
    if frame.f_code.co_name == "refitted":
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, stop)
for attempt in range(40):
    before = state()
    signal.setitimer(signal.ITIMER_REAL, 1e-4 * (1 + attempt))
    try:
        held.refit(states[1 - before])
        assert state() != before
    except KeyboardInterrupt:
        outcomes.add(state() == before)
# An alarm that is still due when Python drops its handlers would kill the process.
signal.setitimer(signal.ITIMER_REAL, 0)
print(outcomes)
"""
    assert output_of(script) == "{True}\n"


def test_a_change_by_a_signal_handler_during_a_refit_is_not_lost():
    script = f"""{TWO_STATES.format("BoxTree")}
def insert(number, frame):
    if frame.f_code.co_name == "refitted" and "size" in frame.f_locals:
        held.insert(states[0][0])
        signal.setitimer(signal.ITIMER_REAL, 0)
signal.signal(signal.SIGALRM, insert)
signal.setitimer(signal.ITIMER_REAL, 1e-3, 1e-3)
try:
    for boxes in states * 20:
        held.refit(boxes)
except RuntimeError as error:
    print(len(held), "signal handler" in str(error))
"""
    assert output_of(script) == "50001 True\n"
