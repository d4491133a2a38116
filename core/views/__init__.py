"""Pictures of a building in perspective, drawn without OpenGL, and walking about in it."""

from sightwalk.core.views.lens import Lens, field_of_view, lens_at
from sightwalk.core.views.renderer import Mark, Renderer, renderer_of
from sightwalk.core.views.walking import Pose, step, vantage

__all__ = [
    "Lens",
    "Mark",
    "Pose",
    "Renderer",
    "field_of_view",
    "lens_at",
    "renderer_of",
    "step",
    "vantage",
]
