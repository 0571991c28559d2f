"""One module a subcommand. Each imports what is heavy inside its `command`."""
