"""Turning the names of agents into processes and players."""


class Terminated(SystemExit):
    """The launcher was told to stop. Unlike an inline agent's `sys.exit`, it is nobody's fault."""
