import imageio_ffmpeg
import made
import numpy as np
import pytest
from click.testing import CliRunner
from made_wings import IDENTICAL, star
from scipy.spatial.distance import cdist

from sightwalk.app.cli import main
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding import Journey, Journeys, watch_visitor
from sightwalk.core.wayfinding.trails import visit_practice


def test_crumbs_lie_on_the_way_that_worked_and_crosses_in_what_was_given_up():
    study = Study().having(Journeys((Journey((0, 0, 0), (21, 3, 0)),)))
    visit = watch_visitor(star(IDENTICAL), study, 1)
    assert any(stop.wrong for stop in visit.attempts[0].stops)
    for trip, trail in zip(visit.attempts, visit_practice(visit).trails, strict=True):
        crumbs, crosses = trail.marks(len(trip.path) - 1)
        assert len(crosses) == sum(stop.wrong for stop in trip.stops)
        assert np.isin(np.flatnonzero(~trip.is_retraced), crumbs).all()
        assert np.linalg.norm(np.diff(trip.path[crumbs], axis=0), axis=1).max() < 1
        assert cdist(trip.path[crosses], trip.path[crumbs]).min(initial=1) > 0.05
        for step in trail.wrong:  # nothing gives a wrong turn away while the visitor walks in
            assert step - 1 in trail.marks(step - 1)[0] and step not in trail.marks(step - 1)[1]


def test_a_visitor_is_filmed_with_its_goal_and_its_sign(tmp_path):
    model, path = made.write_obj(tmp_path / "rooms.obj", made.two_rooms()), tmp_path / "way.gif"
    words = ["movie", str(model), "--from", "1,3", "--to", "7,1", "-o", str(path)]
    done = CliRunner().invoke(main, [*words, "--sign", "2,0.5", "--attempts", "2", "--speed", "99"])
    assert done.exit_code == 0, done.output
    assert b'"attempts": 2' in path.read_bytes()
    _, first, *_ = imageio_ffmpeg.read_frames(str(path))
    plan = np.frombuffer(first, np.uint8).reshape(450, 800, 3)[60:412, :452].astype(int)
    goal, sign, visitor = (
        np.median(np.argwhere(np.abs(plan - colour).max(axis=-1) < 25), axis=0)
        for colour in ((26, 152, 80), (123, 87, 181), (31, 111, 235))
    )
    metre = (goal[1] - visitor[1]) / 6
    assert [*(goal - visitor), *(sign - visitor)] == pytest.approx(
        metre * np.array([2, 6, 2.5, 1]), abs=0.3 * metre
    )
    for flag in (["--stride", "1"], ["--preset", "fast"]):
        refused = CliRunner().invoke(main, [*words, *flag])
        assert refused.exit_code and f"{flag[0]} has no effect on learning" in refused.output
