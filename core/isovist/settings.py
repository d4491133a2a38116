"""How far and how widely an eye sees."""

from dataclasses import dataclass

from sightwalk.core.settings import Settings, setting


@dataclass(frozen=True)
class SightSettings(Settings):
    sight_range: float | None = setting(
        None,
        "Range",
        "How far the eye sees. Unlimited when not given.",
        float,
        unit="m",
        low=0.01,
        high=1e6,
    )
    field_of_view: float = setting(
        360.0,
        "Field of view",
        "The angle that the eye takes in, centred on the way it faces.",
        unit="°",
        low=1,
        high=360,
    )
    facing: float = setting(
        0.0,
        "Facing",
        "The way the eye faces, anticlockwise from +x. On a walk it faces along the path.",
        unit="°",
        low=-360,
        high=360,
    )


UNLIMITED = SightSettings()
