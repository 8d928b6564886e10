"""Opens a user's table in any format, as a `Sheet`."""
