"""Which part of the plan is on screen."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

LEAST_SCALE, GREATEST_SCALE = 1e-5, 1e5  # a file in the wrong unit must still fit


@dataclass(frozen=True)
class Camera:
    """Looks at (x, y) metres, with `scale` pixels a metre, through `width` × `height` pixels."""

    x: float = 0.0
    y: float = 0.0
    scale: float = 20.0
    width: int = 1
    height: int = 1

    def to_screen(self, x: float, y: float) -> QPointF:
        return QPointF(
            self.width / 2 + (x - self.x) * self.scale, self.height / 2 - (y - self.y) * self.scale
        )

    def to_world(self, pixel: QPointF) -> tuple[float, float]:
        return (
            self.x + (pixel.x() - self.width / 2) / self.scale,
            self.y - (pixel.y() - self.height / 2) / self.scale,
        )

    def transform(self) -> QTransform:
        """From metres to pixels."""
        origin = self.to_screen(0, 0)
        return QTransform(self.scale, 0, 0, -self.scale, origin.x(), origin.y())

    def rectangle(self, x0: float, x1: float, y0: float, y1: float) -> QRectF:
        return QRectF(self.to_screen(x0, y1), self.to_screen(x1, y0))

    def extent(self) -> tuple[float, float, float, float]:
        across, up = self.width / 2 / self.scale, self.height / 2 / self.scale
        return self.x - across, self.x + across, self.y - up, self.y + up

    def panned(self, pixels: QPointF) -> "Camera":
        x, y = self.x - pixels.x() / self.scale, self.y + pixels.y() / self.scale
        return replace(self, x=x, y=y)

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        closer = replace(self, scale=min(max(self.scale * factor, LEAST_SCALE), GREATEST_SCALE))
        return closer.panned(about - closer.to_screen(*self.to_world(about)))

    def fitted(self, x0: float, x1: float, y0: float, y1: float, margin: int = 24) -> "Camera":
        scale = min(
            (self.width - 2 * margin) / max(x1 - x0, 0.01),
            (self.height - 2 * margin) / max(y1 - y0, 0.01),
        )
        return replace(self, x=(x0 + x1) / 2, y=(y0 + y1) / 2, scale=max(scale, LEAST_SCALE))
