"""Units of length, as files spell them."""

_SPELLINGS = {
    0.001: "mm millimeter millimeters millimetre millimetres",
    0.01: "cm centimeter centimeters centimetre centimetres",
    1.0: "m meter meters metre metres",
    1000.0: "km kilometer kilometers kilometre kilometres",
    0.0254: "in inch inches",
    0.3048: "ft foot feet",
    0.9144: "yd yard yards",
}
_METRES = {name: metres for metres, names in _SPELLINGS.items() for name in names.split()}


def metres_per(unit: str) -> float | None:
    """The length of the named unit, or None if the name is not known."""
    return _METRES.get(unit.strip().lower())
