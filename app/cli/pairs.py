"""Which two designs a command compares."""

import click

from sightwalk.core.building.edits import EXISTING, NO_EDITS, Edits
from sightwalk.core.design_pairs import option_from
from sightwalk.core.study.designs import Option, Options, added, comparing, paired
from sightwalk.core.study.state import Study

pair_option = click.option(
    "--pair", "names", nargs=2, metavar="A B", help="Compare these two options of a study."
)


def with_pair(
    study: Study, other: str | None, names: tuple[str, str] | None
) -> tuple[Study, tuple[Option, Option]]:
    """The pair, and `study` with one of the two on show, so that a tour is planned in that."""
    is_named = click.get_current_context().params["option"] is not None
    if names and (other or is_named):
        raise click.UsageError("--pair names both designs. Leave out OTHER and --option.")
    if is_named and not other:
        names = EXISTING, study.get(Edits).name
        if names[1] not in [each.name for each in study.get(Options).kept]:
            raise click.UsageError("Name both designs, as in --pair Existing NAME.")
    chosen = added(study, option_from(study, other)) if other else study
    pair = paired(comparing(chosen, *names) if names else chosen)
    own = (each.edits for each in reversed(pair) if not each.scene)
    return study.having(next(own, NO_EDITS)), pair
