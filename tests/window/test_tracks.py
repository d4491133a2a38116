import math

import pytest
from made_tracks import rows, walk, write

import sightwalk as sw
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.study.state import Walk
from sightwalk.core.tracks import Tracks


def test_tracks_are_imported_drawn_scored_replayed_and_removed(rooms, tmp_path):
    user, (t, x, y, heading) = rooms, walk([10])
    people = {"Ann": (t, x, y, heading + 20), "Bo": walk([20])}
    bare = user.colour_at(7, 2)
    user.shell.show_page("Tracks")
    assert user.shell.page != "Tracks"
    user.choose_file("Import Tracks", file := write(tmp_path / "a.csv", rows(people)))
    assert "2 tracks of 2 people" in user.message and user.shell.page == "Tracks"
    assert any(user.colour_at(7 + nudge, 2) != bare for nudge in (-0.01, 0, 0.01))
    found = sw.score_tracks(user.workspace.shared(Models).building, file, view="ahead")
    assert sorted(row[1] for row in user.find("scores of pause").rows) == sorted(
        found.scores["auc"][:6]
    )

    user.workspace.document.put("Look Ahead", sw.MemorySettings(view="ahead"))
    user.choose("track", user.find("track").itemText(1))
    user.wait()
    walks = user.workspace.shared(Walks)
    route, nats = walks.route.value, walks.experience.value.table["surprise"]
    assert user.state.walk.name == "Track Ann" and math.degrees(route.heading_at(1)) == 110
    assert route.later(0, 1) == pytest.approx(1)
    assert route.later(0, 10.5) == pytest.approx(route.later(0, 13), abs=0.2)
    scored = found.looks["surprise"][found.looks["subject"] == "Ann"]
    assert scored[2:] == pytest.approx((nats[2:] + nats[1:-1] + nats[:-2]) / 3, abs=1e-4)

    user.click(user.find("Remove Tracks"))
    assert user.state.get(Tracks) == Tracks() and user.state.walks == (Walk(),)
    assert user.shell.page != "Tracks"
    user.workspace.document.history.undo()
    assert user.state.get(Tracks).track_of(user.state.walk).name == "Ann"
