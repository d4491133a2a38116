import json
import subprocess

import imageio_ffmpeg
import made
import numpy as np
import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.export.movie import MovieSettings, film_run
from sightwalk.core.export.movie.backdrop import Box, Brush
from sightwalk.core.export.movie.encoding import write_mp4
from sightwalk.core.maze import AgentSettings, open_maze, watch_run
from sightwalk.core.work import Cancelled, Watcher, watching


def sightwalk(*words):
    return CliRunner().invoke(main, ["movie", *map(str, words)])


def read(path):
    """By the ffmpeg program, which had no part in the writing."""
    facts, *frames = imageio_ffmpeg.read_frames(str(path))
    return facts, [
        np.frombuffer(each, np.uint8).reshape(*facts["size"][::-1], 3) for each in frames
    ]


def near(pixels, colour):
    return np.abs(pixels.astype(int) - colour).max(axis=-1) < 40


def test_a_walk_plays_anywhere_and_its_visitor_crosses_the_plan(tmp_path):
    model = made.write_obj(tmp_path / "rooms.obj", made.two_rooms())
    route, path = tmp_path / "route.csv", tmp_path / "прогулка é 散歩.MP4"
    route.write_text("x,y\n" + "".join(f"{1 + step / 2},2\n" for step in range(13)))
    done = sightwalk(
        model, "--points", route, "--size", "small", "--speed", 6 / 1.4 / 0.4, "-o", path
    )
    assert done.exit_code == 0, done.output
    facts, frames = read(path)
    assert (facts["codec"], facts["pix_fmt"][:7], facts["size"]) == ("h264", "yuv420p", (800, 450))
    assert len(frames) == 25 * (0.4 + 1)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    across = [np.median(np.nonzero(near(each[:, :400], (31, 111, 235)))[1]) for each in frames[:10]]
    assert np.diff(across) == pytest.approx(0.96 * 385 / 8 * 6 / 9, abs=4)
    listing = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-f", "ffmetadata", "-"]
    tags = subprocess.run(listing, capture_output=True, check=True).stdout.decode()
    record = json.loads(tags.partition("comment=")[2].splitlines()[0])
    assert record["version"] and len(record["input"]["sha256"]) == 64
    assert record["settings"]["movie"]["size"] == "small"


def test_colours_come_back_from_an_mp4(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (4, 6, 4), np.uint8)
    colours[0, 0], colours[0, 1] = 0, 255
    with (path := tmp_path / "patches.mp4").open("wb") as stream:
        write_mp4(stream, [colours.repeat(32, 0).repeat(32, 1)], (192, 128), 25, "")
    _, (frame,) = read(path)
    assert np.abs(frame[16::32, 16::32].astype(int) - colours[..., :3]).max() <= 4


def test_laying_and_fading_blend_only_within_their_box():
    under, over, box = Brush(0.1), Brush(0.1), Box(100, 200, 500, 300)
    under.pixels[:], over.pixels[:] = np.random.default_rng(0).integers(0, 256, (2, 72, 128, 4))
    under.pixels[..., 3] = 255
    expected = under.pixels[..., :3].astype(float)
    part, above = expected[20:50, 10:60], over.pixels[20:50, 10:60]
    part += (above[..., :3] - part) * 0.6 * above[..., 3:] / 255
    part += (255 - part) * 0.3
    under.lay(over, box, 0.6)
    under.fade(box, 0.3)
    assert np.abs(under.pixels[..., :3] - expected).max() < 3


def test_a_run_as_a_gif_ends_with_each_attempts_error_and_detour(tmp_path):
    path = tmp_path / "run.gif"
    done = sightwalk("LRR", "--attempts", 3, "--seed", 4, "--speed", 400, "-o", path)
    assert done.exit_code == 0, done.output
    _, frames = read(path)
    run = watch_run(maze := open_maze("LRR"), AgentSettings(), 3, 4)
    fewest = maze.distances()[next(iter(maze.goals))[::-1]]
    top = max(np.ceil(max(each.steps for each in run.attempts) / fewest), 2)
    for index, attempt in enumerate(run.attempts):
        x = 820 + 428 * (index + 0.5) / 3
        detour = 662 - 116 * (attempt.steps / fewest - 1) / (top - 1)
        for y in (462 - 1.26 * attempt.error_percent, detour):
            spot, blue = (round(y * 0.625), round(x * 0.625)), (31, 111, 235)
            assert near(frames[-1][spot], blue) and not near(frames[0][spot], blue)
    assert b'"seed": 4' in path.read_bytes()


@pytest.mark.parametrize("name", ["run.mp4", "run.gif"])
def test_cancelling_keeps_the_earlier_file(tmp_path, name):
    (path := tmp_path / name).write_bytes(b"earlier")
    run, heard = watch_run(open_maze("LR"), AgentSettings(), 2), []
    watcher = Watcher(lambda *_: heard.append(0) or (len(heard) > 14 and watcher.cancel.set()))
    with pytest.raises(Cancelled), watching(watcher):
        film_run(path, run, MovieSettings("small"))
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("words", "name", "cause"),
    [
        (["LRRLLR", "--speed", 0.1], "a.gif", "past the limit of 120"),
        (["LRRLLR"], "a.avi", ".mp4 or .gif"),
        (["LRRLLR", "--stride", 1], "a.mp4", "--stride has no effect"),
        (["sample:savoye", "--attempts", 2], "a.mp4", "--attempts has no effect"),
    ],
)
def test_refusals_name_the_cause(tmp_path, words, name, cause):
    done = sightwalk(*words, "-o", tmp_path / name)
    assert done.exit_code and cause in done.output
    assert not list(tmp_path.iterdir())
