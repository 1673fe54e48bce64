"""The error that the `course` command shows as a plain message."""


class CourseError(Exception):
    """Something the user can put right. The message names the cause."""
