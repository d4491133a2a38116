"""IFC, through IfcOpenShell, which cuts the openings and makes the triangles."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.assembly import UNPAINTED, Paint, transformed
from sightwalk.core.formats.isolated import read_isolated
from sightwalk.core.formats.model_files import (
    STAGE,
    check_file,
    check_parts,
    check_size,
    damaged,
    wrong_type,
)
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint, thread_count

MAX_BYTES = 500_000_000
_KERNELS = ("hybrid-cgal-simple-opencascade", "opencascade")
"""The first is up to three times as fast, but leaves out a few shapes that the second builds."""
_NOT_MATTER = (
    *("IfcFeatureElementSubtraction", "IfcAnnotation", "IfcGrid", "IfcPositioningElement"),
    *("IfcLinearElement", "IfcPort", "IfcStructuralItem", "IfcStructuralActivity"),
    "IfcExternalSpatialStructureElement",
)
_EMPTY_SHAPES = ("clearance", "lighting", "lightsource", "reference", "annotation", "cog")
_ABSTRACT_SHAPES = ("surface", "box")
"""These stand for an element only if it has no body."""
_VAGUE_CLASSES = ("IfcBuildingElementPart", "IfcBuildingElementProxy")


def read(path: Path) -> Scene:
    if b"ISO-10303-21" not in check_file(path, MAX_BYTES):
        raise wrong_type(path, "IFC")
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - 65536, 0))
        if b"END-ISO-10303-21" not in stream.read():
            raise damaged(path, "its closing line is missing")
    if find_spec("ifcopenshell") is None:
        raise InputError(
            f'Opening {path.name} needs the "ifc" extra. Install sightwalk[ifc], '
            "or export the model as GLB, DAE or OBJ."
        )
    return read_isolated(__name__, path)


def parse(path: Path) -> Scene:
    import ifcopenshell
    from ifcopenshell.util.unit import calculate_unit_scale

    checkpoint(STAGE)
    try:
        model: Any = ifcopenshell.open(path)
    except ifcopenshell.SchemaError as error:
        raise InputError(
            f"{path.name} uses a version of IFC that cannot be read ({error}). "
            "Export it as IFC2X3, IFC4 or IFC4X3."
        ) from error
    metres = calculate_unit_scale(model) if model.by_type("IfcProject") else 1.0
    products = _matter(model)
    parts_of: dict[int, list[Part]] = {}
    missing = products
    for kernel in _KERNELS:
        if missing:
            parts_of |= _parts_by_product(path, model, missing, metres, kernel)
            missing = [p for p in missing if not parts_of.get(p.id()) and _has_body(p)]
    _drop_outlines(parts_of, model)
    # Threads finish in any order.
    parts = check_parts(path, [part for number in sorted(parts_of) for part in parts_of[number]])
    lost = [p.Name or p.is_a() for p in missing]
    note = (
        f"{len(lost)} of {len(products)} elements have shapes that could not be built and are "
        f"missing: {', '.join(lost[:3])}{' and others' if len(lost) > 3 else ''}."
    )
    notes = (note,) if lost else ()
    names, north = _storey_names(model), _north(model)
    return Scene(path.stem, parts, metres, "z", notes, storey_names=names, north=north)


def _matter(model: Any) -> list[Any]:
    """The products to build, stripped of the shapes that only keep space free or show light."""
    from ifcopenshell.util.element import get_predefined_type

    products = []
    for product in model.by_type("IfcProduct"):
        if not product.Representation or any(map(product.is_a, _NOT_MATTER)):
            continue
        if product.is_a("IfcBuildingElementProxy"):
            purpose = re.sub(r"[\W_]", "", get_predefined_type(product) or "").upper()
            if purpose in ("PROVISIONFORSPACE", "PROVISIONFORVOID"):
                continue
        shapes = product.Representation.Representations or ()
        unwanted = _EMPTY_SHAPES + (_ABSTRACT_SHAPES if _has_body(product) else ())
        if kept := [shape for shape in shapes if _identifier(shape) not in unwanted]:
            if len(kept) < len(shapes):
                product.Representation.Representations = kept
            products.append(product)
    return products


def _identifier(shape: Any) -> str:
    of_context = getattr(shape.ContextOfItems, "ContextIdentifier", None)
    return str(shape.RepresentationIdentifier or of_context).lower()


def _drop_outlines(parts_of: dict[int, list[Part]], model: Any) -> None:
    """A storey's or building's own body only outlines it. Clear of all walls, it is a mass."""

    def box(products: list[Any]) -> Array:
        parts = [part for product in products for part in parts_of.get(product.id(), ())]
        corners = np.concatenate([part.triangles for part in (Part(""), *parts)]).reshape(-1, 3)
        return np.array([corners.min(axis=0, initial=np.inf), corners.max(axis=0, initial=-np.inf)])

    wholes = [
        whole
        for whole in model.by_type("IfcSpatialStructureElement")
        if whole.id() in parts_of and not (whole.is_a("IfcSite") or whole.is_a("IfcSpace"))
    ]
    if wholes:
        walls = box(model.by_type("IfcWall") or model.by_type("IfcElement"))
        for whole in wholes:
            low, high = box([whole])
            if (low < walls[1])[:2].all() and (high > walls[0])[:2].all():
                del parts_of[whole.id()]


def _north(model: Any) -> float | None:
    """Degrees clockwise from +y. A place on the map outranks `TrueNorth`, as the standard says."""
    ways = [
        (each.XAxisOrdinate, each.XAxisAbscissa)
        for each in (model.by_type("IfcMapConversion") if model.schema != "IFC2X3" else ())
        if each.XAxisAbscissa is not None and each.XAxisOrdinate is not None
    ]
    contexts = model.by_type("IfcGeometricRepresentationContext", include_subtypes=False)
    ways += [each.TrueNorth.DirectionRatios[:2] for each in contexts if each.TrueNorth]
    return next((float(np.degrees(np.arctan2(x, y))) for x, y in ways if x or y), None)


def _storey_names(model: Any) -> tuple[tuple[float, str], ...]:
    from ifcopenshell.util.placement import get_local_placement

    def height(storey: Any) -> float:
        # `Elevation` counts from the building's base, which need not be the file's origin.
        if storey.ObjectPlacement and storey.ObjectPlacement.is_a("IfcLocalPlacement"):
            return float(get_local_placement(storey.ObjectPlacement)[2, 3])
        return float(storey.Elevation or 0)

    storeys = model.by_type("IfcBuildingStorey")
    named = [(storey, (storey.Name or storey.LongName or "").strip()) for storey in storeys]
    return tuple(sorted((height(storey), name) for storey, name in named if name))


def _parts_by_product(
    path: Path, model: Any, products: list[Any], metres: float, kernel: Any
) -> dict[int, list[Part]]:
    from ifcopenshell import geom

    settings: Any = geom.settings()
    settings.set("no-normals", True)
    settings.set("use-material-names", True)
    shapes: Any = geom.iterator(
        settings, model, thread_count(), include=products, geometry_library=kernel
    )
    layers = {
        item.id(): layer.Name
        for layer in model.by_type("IfcPresentationLayerAssignment")
        for item in layer.AssignedItems or ()
    }
    meshes: dict[str, list[tuple[Paint, Array]]] = {}
    parts_of: dict[int, list[Part]] = {}
    count = 0
    more = shapes.initialize()
    while more:
        shape = shapes.get()
        product = model.by_id(shape.id)
        if shape.geometry.id not in meshes:
            meshes[shape.geometry.id] = _by_material(shape.geometry)
        matrix = np.reshape(shape.transformation.matrix, (4, 4)).T / metres
        name, kind = _name_and_class(product)
        layer = _layer(product, layers)
        title = " ".join((product.LongName or "").split()) if product.is_a("IfcSpace") else ""
        parts = parts_of.setdefault(shape.id, [])
        for (material, opacity), triangles in meshes[shape.geometry.id]:
            placed = transformed(triangles, matrix)
            parts.append(
                Part(
                    name,
                    placed,
                    material=material,
                    opacity=opacity,
                    layer=layer,
                    kind=kind,
                    title=title,
                )
            )
            count += len(placed)
        check_size(path, count)
        checkpoint(STAGE, len(parts_of) / len(products))
        more = shapes.next()
    return parts_of


def _by_material(geometry: Any) -> list[tuple[Paint, Array]]:
    vertices = np.frombuffer(geometry.verts_buffer, np.float64).reshape(-1, 3)
    triangles = vertices[np.frombuffer(geometry.faces_buffer, np.int32).reshape(-1, 3)]
    style_of = np.frombuffer(geometry.material_ids_buffer, np.int32)[: len(triangles)]
    paints = [*map(_paint, geometry.materials), UNPAINTED]
    return [(paints[style], triangles[style_of == style]) for style in np.unique(style_of)]


def _paint(style: Any) -> Paint:
    opacity = 1 - float(np.clip(np.nan_to_num(style.transparency), 0, 1))
    # A surface without a style gets one that is named after its class.
    is_default = re.fullmatch(r"Ifc[A-Za-z]+(-\d+)?|DefaultMaterial", style.name)
    return "" if is_default else style.name, opacity


def _name_and_class(product: Any) -> tuple[str, str]:
    """A piece of a door is a door, and a nondescript piece of a stair or a wall is that too."""
    name, kind = product.Name or product.is_a(), product.is_a()
    for relation in product.Decomposes or ():
        whole = relation.RelatingObject
        if whole.is_a("IfcElement") and not (whole.is_a() in _VAGUE_CLASSES and product.Name):
            whole_name, whole_kind = _name_and_class(whole)
            inherits = kind in _VAGUE_CLASSES or whole_kind.startswith(("IfcDoor", "IfcWindow"))
            name = name if whole_name in name else f"{whole_name} / {name}"
            return name, whole_kind if inherits else kind
    return name, kind


def _layer(product: Any, layers: dict[int, str]) -> str:
    for shape in product.Representation.Representations:
        for item in (shape, *shape.Items[:1]):
            if name := layers.get(item.id()):
                return name
    return ""


def _has_body(product: Any) -> bool:
    shapes = product.Representation.Representations or ()
    return product.is_a("IfcElement") and any(s.RepresentationIdentifier == "Body" for s in shapes)
