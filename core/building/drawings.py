"""What a drawing's lines stand for, and its unit."""

from sightwalk.core.building.frame import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Part, Scene


def sort_drawing(scene: Scene, settings: ImportSettings) -> tuple[tuple[Part, ...], Frame]:
    return scene.parts, Frame(settings.scale or scene.metres_per_unit or 1.0, "z")
