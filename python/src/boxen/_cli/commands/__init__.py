"""A module for each subcommand. Its `run` finishes the work before anything is printed."""
