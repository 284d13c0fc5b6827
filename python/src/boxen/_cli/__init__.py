"""The `boxen` command. Nothing here is public."""
