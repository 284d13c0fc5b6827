"""The installed `boxen`, as a process of its own."""

import contextlib
import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import numpy as np
import pytest

import boxen
from boxen._cli.options import parse_options

BOXEN = Path(sysconfig.get_path("scripts")) / "boxen"


def test_the_script_and_the_module_are_the_same_command():
    for start in ([BOXEN], [sys.executable, "-m", "boxen"]):
        assert subprocess.check_output([*start, "--version"], text=True) == f"boxen {boxen.__version__}\n"


@pytest.mark.parametrize(
    "name", ["", "bounds", "raycast", "find", "pairs", "clash", "check", "distance", "voxelize", "render"]
)
def test_help_has_examples_that_parse(command, name):
    examples = command.output(name, "--help").split("examples:\n")[1].splitlines()
    assert examples
    for example in examples:
        assert parse_options(example.split()[1:]).command.startswith(name)


def test_without_the_extra_it_says_what_to_install(octahedron_file):
    script = "import sys; sys.modules['mapbox_earcut'] = None; from boxen._cli.main import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", script, "bounds", octahedron_file], capture_output=True, check=False)
    assert done.returncode == 1
    assert done.stderr == b"boxen: the command needs mapbox_earcut; install it with: pip install 'boxen[cli]'\n"


def test_a_closed_pipe_is_quiet(command):
    np.save("t.npy", np.zeros((400, 6)))
    with subprocess.Popen([BOXEN, "pairs", "t.npy", "--csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"index_a,index_b\n"
        run.stdout.close()
        assert run.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_file(octahedron_file):
    import pty

    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [BOXEN, "render", octahedron_file, "-o", "p.png", "--size", "4000", "4000"],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        os.close(terminal)
        shown = b""
        while b"rendering" not in shown or b"%|" not in shown:
            shown += os.read(screen, 1000)
        run.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while more := os.read(screen, 1000):
                shown += more
    os.close(screen)
    assert run.returncode == 130
    assert shown.rstrip().endswith(b"boxen: interrupted")
    assert list(Path().iterdir()) == [octahedron_file]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_file(octahedron_file, name):
    number = getattr(signal, name)
    with subprocess.Popen(
        [BOXEN, "render", octahedron_file, "-o", "p.png", "--size", "4000", "4000"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not list(Path().glob(".*.part")):
            time.sleep(0.01)
        run.send_signal(number)
        assert (run.stderr.read(), run.wait()) == (b"", -number)
    assert list(Path().iterdir()) == [octahedron_file]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_paused_terminal_does_not_hold_up_a_signal(octahedron_file):
    import termios

    screen, terminal = os.openpty()
    run = subprocess.Popen(
        [BOXEN, "render", octahedron_file, "-o", "p.png", "--size", "4000", "4000"],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL),
    )
    with run, os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb"):
        while b"%" not in shown.read(1000):
            pass
        termios.tcflow(terminal, termios.TCOOFF)
        run.terminate()
        assert run.wait(timeout=60) == -signal.SIGTERM
    assert list(Path().iterdir()) == [octahedron_file]


def run_changed(change, arguments, number, handler=signal.SIG_DFL):
    script = f"import signal, sys\n{change}\nfrom boxen._cli.main import main\nsys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments.split()],
        capture_output=True,
        preexec_fn=lambda: signal.signal(number, handler),
        env={**os.environ, "TMPDIR": str(Path.cwd())},
    )
    return done.returncode, done.stderr


SWALLOW_HALFWAY = """
from boxen._cli.commands import voxelize
def write_voxels(voxels, frame, suffix, stream):
    stream.write(b"new")
    try:
        signal.raise_signal({})
    except BaseException:
        pass
voxelize.write_voxels = write_voxels
"""
ENDINGS = [("SIGINT", (130, b"boxen: interrupted\n")), ("SIGTERM", (-15, b"")), ("SIGHUP", (-1, b""))]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "ending"), ENDINGS)
def test_no_library_can_swallow_a_signal(octahedron_file, name, ending):
    number, old = int(getattr(signal, name)), Path("old.npz")
    change, arguments = SWALLOW_HALFWAY.format(number), f"voxelize {octahedron_file} --resolution 4 -o "
    old.write_bytes(b"old")
    assert [run_changed(change, arguments + output, number) for output in ("old.npz", "new.npz")] == [ending] * 2
    assert sorted(Path().iterdir()) == [octahedron_file, old]
    assert old.read_bytes() == b"old"
    assert run_changed(change, arguments + "old.npz", number, signal.SIG_IGN) == (0, b"")
    assert old.read_bytes() == b"new"


SLOW_MESHER = """
from boxen._cli.formats import step
step._CONVERT = '''
import fcntl, os, time
with open("../alive", "w") as alive:
    fcntl.flock(alive, fcntl.LOCK_EX)
    os.kill(os.getppid(), {})
    time.sleep(30)
    alive.write("left running")
'''
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "ending"), ENDINGS)
def test_a_signal_leaves_no_child_process_or_temporary_folder(command, name, ending):
    import fcntl

    number = int(getattr(signal, name))
    Path("m.step").write_text("ISO-10303-21;\nEND-ISO-10303-21;\n")
    assert run_changed(SLOW_MESHER.format(number), "bounds m.step", number) == ending
    with Path("alive").open() as alive:
        fcntl.flock(alive, fcntl.LOCK_EX)
        assert alive.read() == ""
    assert sorted(path.name for path in Path().iterdir()) == ["alive", "m.step"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs preexec_fn")
def test_closed_streams(octahedron_file):
    def run(name, closed):
        done = subprocess.run([BOXEN, "bounds", name], capture_output=True, preexec_fn=lambda: os.close(closed))
        return done.returncode, done.stdout[:3], done.stderr

    assert run(octahedron_file, 1) == (1, b"", b"boxen: cannot print the result: standard output is closed\n")
    assert run(octahedron_file, 2) == (0, b"min", b"")
    assert run("gone.ply", 2) == (1, b"", b"")


@pytest.mark.parametrize(("style", "name"), [([], b"\\u58c1"), (["--csv"], "壁".encode())])
def test_a_name_that_the_terminal_cannot_show(command, style, name):
    Path("t.csv").write_text("壁,0,0,0,1,1,1\nlast,0,0,0,1,1,1\n", encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([BOXEN, "find", "t.csv", "--point", "0", "0", "0", *style], env=environment)
    assert name in out and b"last" in out
