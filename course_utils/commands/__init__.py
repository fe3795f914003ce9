"""What the `tree-course` command does, one module for each job."""


class CommandError(Exception):
    """A failure whose message says it all, so the command shows no traceback."""
