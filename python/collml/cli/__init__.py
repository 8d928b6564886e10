"""The `collml` command: one module a subcommand."""
