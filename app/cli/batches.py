"""The command that runs an analysis over many files or a grid of parameters."""

from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.console import note, progress_bar
from sightwalk.app.cli.import_flags import role_option
from sightwalk.app.cli.options import setting_option, threads_option
from sightwalk.app.cli.target_flags import popped_targets, target_flags
from sightwalk.core.analyses import every_layer
from sightwalk.core.batch import KINDS, BatchRun, run_batch
from sightwalk.core.batch.kinds import kind_of
from sightwalk.core.batch.parameters import shown, specs_of


@click.group(context_settings={"token_normalize_func": str.lower})
def batch() -> None:
    """Run an analysis over many files or a grid of settings, with one summary table.

    \b
    sightwalk batch map plans/ --vary forget=0,0.05 --vary seed=0..4 -o results

    A bad file does not stop the others. Run the same command again to resume.
    """


_role_option = role_option(
    'Give parts a role in every file, as in "layer:A-FURN=solid". May repeat.',
)


def _report(run: BatchRun) -> None:
    values = "".join(f" {name}={shown(value)}" for name, value in run.parameters.items())
    ending = f"failed: {run.message}" if run.status == "failed" else f"{run.seconds:.1f} s"
    note(f"{click.format_filename(run.file)}{values}: {ending}")


def _add_command(analysis: str) -> None:
    kind = kind_of(analysis, every_layer())
    summary = KINDS[analysis]

    @batch.command(analysis, help=f"{summary}\n\nEach SOURCE is a file, a folder or a pattern.")
    @click.argument("sources", nargs=-1, metavar="SOURCE...")
    @click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        default="sightwalk-batch",
        show_default=True,
        metavar="FOLDER",
        help="Write summary.csv and each run's files here.",
    )
    @click.option(
        "--vary",
        multiple=True,
        metavar="NAME=VALUES",
        help="Run with each value of a setting below: 0,0.05 or 0..4 or 0..1:0.25. May repeat.",
    )
    @click.option(
        "--format",
        "formats",
        multiple=True,
        default=["csv"],
        metavar=",".join(extension[1:] for extension in kind.extensions),
        help="What each run writes. [default: csv]",
    )
    @click.option("--again", is_flag=True, help="Repeat the runs that are already done.")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    @threads_option
    def command(
        sources: tuple[str, ...],
        output: Path,
        vary: tuple[str, ...],
        formats: tuple[str, ...],
        again: bool,
        scheduler: str | None,
        roles: tuple[tuple[str, str], ...] = (),
        **flags: Any,
    ) -> None:
        try:
            with progress_bar():
                done = run_batch(
                    analysis,
                    sources,
                    output,
                    targets=popped_targets(flags),
                    settings={name: value for name, value in flags.items() if value is not None},
                    vary=[text.partition("=")[::2] for text in vary],
                    roles=roles,
                    formats=formats,
                    scheduler=scheduler,
                    again=again,
                    on_run=_report,
                )
        except KeyboardInterrupt:
            note("Stopped. Finished runs are kept: run the same command again to resume.")
            raise SystemExit(130) from None
        failed, resumed = len(done.failed), sum(run.resumed for run in done.runs)
        fresh = len(done.runs) - failed - resumed
        note(f"{fresh:,} done, {resumed:,} already done, {failed:,} failed. Wrote {done.summary}")
        raise SystemExit(1 if failed else 0)

    if analysis != "maze":
        _role_option(command)
    if analysis == "map":
        target_flags(command)
    defaults = {name: value for group in kind.groups for name, value in vars(group()).items()}
    for name, spec in specs_of(kind).items():
        setting_option(name, spec, defaults.get(name))(command)


for _analysis in KINDS:
    _add_command(_analysis)
