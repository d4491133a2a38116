from sightwalk.app.window.shell import Shell


def install(shell: Shell) -> None: ...
