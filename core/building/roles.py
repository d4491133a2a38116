"""What each part of a file does to sight and to walking."""

import re
from enum import IntEnum

from sightwalk.core.formats.scene import Part


class Role(IntEnum):
    SOLID = 0
    """Blocks sight and walking."""
    GLASS = 1
    """Blocks walking only."""
    DOOR = 2
    """Stands open: blocks neither."""
    IGNORED = 3


_SEE_THROUGH_BELOW = 0.85
_GLASS = re.compile(r"glass|glazing|translucent", re.IGNORECASE)


def role_of(part: Part) -> Role:
    if part.opacity < _SEE_THROUGH_BELOW or _GLASS.search(part.material):
        return Role.GLASS
    return Role.SOLID
