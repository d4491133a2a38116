"""Formats that cannot be read, and the way out of each."""

from pathlib import Path

from sightwalk.core.errors import InputError

_WAYS_OUT = {
    ".rvt .rte": (
        "a Revit project",
        "In Revit, choose File > Export > IFC, or export a plan as DWG.",
    ),
    ".rfa .rft": (
        "a Revit family",
        "Load it into a project in Revit, and choose File > Export > IFC.",
    ),
    ".pln .pla .bpn .tpl": (
        "an Archicad project",
        "In Archicad, choose File > Save As and the type IFC, or DWG for a plan.",
    ),
    ".graph": (
        "a depthmapX graph",
        "Open the DXF drawing that it was made from. To compare measures, export depthmapX's map "
        "as CSV with Map > Export.",
    ),
    ".vwx .mcd": ("a Vectorworks file", "In Vectorworks, export it as IFC, or a plan as DWG."),
    ".dgn": ("a MicroStation drawing", "In MicroStation, save it as DWG."),
    ".dwf .dwfx": ("a published AutoCAD sheet", "Ask for the DWG, or print the sheet to PDF."),
    ".dwt .bak .sv$": ("a template or a backup", "If AutoCAD made it, end its name in .dwg."),
    ".3dmbak": ("a Rhino backup", "End its name in .3dm."),
    ".skb": ("a SketchUp backup", "End its name in .skp."),
    ".layout": ("a SketchUp LayOut document", "Open its .skp model, or export it as PDF."),
    ".gh .ghx": ("a Grasshopper definition", "Bake the geometry in Rhino, and open the .3dm file."),
    ".nwd .nwc .nwf": ("a Navisworks model", "Ask for the IFC files that it was made from."),
    ".blend": ("a Blender scene", "In Blender, choose File > Export > glTF 2.0."),
    ".max .c4d .ma .mb": ("a scene of a modelling program", "Export it as OBJ from that program."),
    ".fbx .usd .usda .usdc .usdz .3ds .abc": (
        "a kind of 3D model",
        "Import it into Blender, which is free, and choose File > Export > glTF 2.0.",
    ),
    ".step .stp .iges .igs .sat .fcstd": (
        "a solid model",
        "Open it in Rhino or FreeCAD, and export it as OBJ.",
    ),
    ".sh3d": ("a Sweet Home 3D file", "In Sweet Home 3D, choose 3D view > Export to OBJ format."),
    ".ai .eps .cdr .vsd .vsdx": ("an illustration", "Save it as PDF or SVG from its program."),
    ".tif .tiff .bmp .gif .webp .heic .psd": ("a kind of picture", "Save it as PNG."),
    ".shp .gpkg .kml .osm .gml": (
        "a GIS layer",
        "Open it in QGIS, and export the buildings as GeoJSON.",
    ),
    ".e57 .las .laz .rcp .rcs .pts .xyz": (
        "a point cloud",
        "It has no surfaces: mesh it, in CloudCompare for one, and save the mesh as PLY.",
    ),
    ".zip .7z .rar .ifczip .kmz .svgz": (
        "an archive",
        "Unpack it, and open the model or the plan inside.",
    ),
}


def refusal(path: Path, kinds: str) -> InputError:
    """The error for a file of none of the `kinds` that are read."""
    for extensions, (what, way_out) in _WAYS_OUT.items():
        if path.suffix.lower() in extensions.split():
            return InputError(f"{path.name} is {what}, which Sightwalk cannot read. {way_out}")
    return InputError(
        f"{path.name} is not a kind of file that Sightwalk opens. Export the model as {kinds}."
    )
