import click

from sightwalk.app.cli import main


def test_no_command_has_two_flags_of_one_name():
    """Flags are made from settings, so a new setting can take the name of another's flag."""
    context = click.Context(main)
    for name in main.list_commands(context):
        flags = [flag for each in main.get_command(context, name).params for flag in each.opts]
        assert len(flags) == len(set(flags)), name
