"""The one error that is meant for people to read."""


class PlatewiseError(Exception):
    """Something the user can put right. The message gives the cause and the remedy."""
