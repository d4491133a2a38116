"""Where people really went, and how well each predictor tells where they paused or looked round."""

from sightwalk.core.tracks.looks import TrackSettings
from sightwalk.core.tracks.recorded import Track, Tracks

__all__ = ["Track", "TrackSettings", "Tracks"]
