"""The report's last part: how it was made, what is in doubt, and what it does not claim."""

from sightwalk.core.export.plan_drawing import MUTED
from sightwalk.core.export.provenance import CAUTION, provenance
from sightwalk.core.export.report.pages import SMALL, ReportPages
from sightwalk.core.export.report.survey import ReportSurvey
from sightwalk.core.export.report.tables import TableColumn, write_table
from sightwalk.core.export.report.words import counted
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.view_out import NO_GLASS, ViewOutSettings, lacks_glass
from sightwalk.core.layers import NEARLY_SETTLED, settling
from sightwalk.core.memory import MemorySettings
from sightwalk.core.memory.associative import AHEAD, AROUND, VOLUME
from sightwalk.core.settings import Settings
from sightwalk.core.wayfinding import Journeys

PAUSE_SCORES = {AROUND: 0.65, AHEAD: 0.70, VOLUME: 0.66}
RIVAL_SCORE = 0.75
"""The AUCs of docs/validation.md: of surprise in each view, and of the free distance ahead."""
_SEEN = {AROUND: "all round", AHEAD: "ahead", VOLUME: "all round, above and below"}
_SIZE = 8.0


def write_method(pages: ReportPages, survey: ReportSurvey) -> None:
    building, cells = survey.building, survey.map("surprise")
    view, facts = survey.study.get(MemorySettings).view, cells.facts
    if ViewOutSettings in survey.used and lacks_glass(building, survey.map("view_out").layers):
        survey.doubts.append(NO_GLASS)
    if not round(facts.get("agreement", 0), 2) >= NEARLY_SETTLED:
        survey.doubts.append(f"{settling(facts)}. Map surprise again with more visitors.")
    entrances = int(facts.get("entrances", 0))
    starts = f"at {counted(entrances, 'entrance')}" if entrances else "anywhere"
    lead = (
        f"Simulated visitors start {starts}, each with an empty memory, and walk to every place. "
        f"At each stride they take in the outline of what can be seen {_SEEN[view]}. Surprise is "
        "how badly their memory predicts that outline, by the model of Bhatia and Chalup. A map is "
        f"the mean over the visitors. {settling(facts)}."
    )
    pages.heading("Method and limits", keep=6.2)
    pages.write(lead, _SIZE)

    pages.subheading("Settings")
    _write_settings(pages, survey)
    pages.subheading("Doubts and assumptions")
    for text in survey.doubts:
        pages.write(f"Check: {text}", _SIZE, CAUTION, after=0.04)
    words = (
        "Sightwalk raised no doubt about its reading of the file. "
        * (not survey.doubts)
        + "Units, doors and glass are inferred where a file does not state them, and a wrong "
        "reading can pass unnoticed. Doors stand open."
    )
    pages.write(" ".join([words, *building.notes]), _SIZE)

    pages.subheading("What the maps do not claim", 2.0)
    for claim, why in _disclaimers(survey, view):
        pages.need(0.5)
        pages.write(claim, _SIZE, bold=True, after=0)
        pages.write(why, _SIZE, after=0.06)
    record = provenance(building)
    source, digest = record["input"]["name"], (record["input"]["sha256"] or "")[:12]
    made = f"Made by Sightwalk {record['version']} from {source}" + f" ({digest})" * bool(digest)
    pages.y += 0.05
    pages.write(f"{made}. Scales are true when the pages are printed at 100%.", SMALL, MUTED)


def _write_settings(pages: ReportPages, survey: ReportSurvey) -> None:
    building = survey.building
    values = {"Unit of the file": f"{building.metres_per_unit:.4g} m"}
    is_ahead = survey.study.get(MemorySettings).view == AHEAD
    used = [survey.study.get(kind) for kind in survey.used if issubclass(kind, Settings)]
    for group in (building.settings, *used):
        for name, spec in group.specs():
            value = getattr(group, name)
            if value is None or name == "scale" or (name == "view_angle" and not is_ahead):
                continue
            if isinstance(value, bool):
                value = "yes" if value else "no"
            shown = f"{value:.10g}" if isinstance(value, float) else str(value)
            values[spec.label] = f"{shown} {spec.unit}".strip().replace(" °", "°")
    entries = [word for pair in values.items() for word in pair]
    entries += [""] * (-len(entries) % 6)
    columns = [TableColumn(""), TableColumn("", 0.8)] * 3
    write_table(pages, columns, [entries[n : n + 6] for n in range(0, len(entries), 6)])


def _disclaimers(survey: ReportSurvey, view: str) -> list[tuple[str, str]]:
    found = [
        (
            "That people feel it.",
            "In 420 walks by 35 people in a game, surprise told where people pause better than "
            f"chance (a score of {PAUSE_SCORES[view]:.2f}, where chance is 0.50), and worse than "
            f"the free distance ahead ({RIVAL_SCORE:.2f}), which needs no memory. It has not been "
            "tested against ratings, gaze or recall, nor in a real building.",
        ),
        (
            "That people go there.",
            "In the same walks, surprise did not tell where people went. Its maps predict no "
            "footfall or escape time.",
        ),
        (
            "That more is better, or that twice the nats is twice the feeling.",
            "A reveal and a confusing junction can score alike. Colours stretch to each map, so "
            "even a plain building has peaks. Trust the order of places more than their ratios.",
        ),
        (
            "That the visitor sees what you see.",
            "Light, colour, material, signs, sound, people and meaning play no part"
            + ", nor does anything above or below eye height" * (view != VOLUME)
            + ". A place is surprising only beside the rest of this building.",
        ),
    ]
    if ViewOutSettings in survey.used:
        why = "A neighbour's wall counts as outdoors. It is no check of daylight or of a standard."
        found.append(("That a view out is a good view.", why))
    if Targets in survey.used:
        why = "A clear line of sight says nothing of size, contrast or attention."
        found.append(("That a target in view is noticed.", why))
    if Journeys in survey.used:
        why = (
            "Newcomers follow a model of learning mazes. They ask nobody, read only the signs that "
            "were placed for them, and have not been tested against people in a building."
        )
        found.append(("That people lose their way just so.", why))
    return found
