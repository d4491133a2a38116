"""The `sightwalk` command."""

import click

from sightwalk.app.cli import buildings
from sightwalk.core.errors import InputError


class _Sightwalk(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or not (args[0] in self.commands or args[0].startswith("-")):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Sightwalk, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sightwalk")
def main() -> None:
    """Shows where a building surprises people and how people learn a route.

    With no command, opens the window: `sightwalk [FILE]`.
    """


@main.command("open")
@click.argument("file", required=False)
def open_window(file: str | None) -> None:
    """Open the window, on FILE or on the sample villa."""
    from sightwalk.app.window import launch

    raise SystemExit(launch(file))


for _command in buildings.COMMANDS:
    main.add_command(_command)
