"""The errors that users are meant to read. Each message gives the place, cause and fix."""


class CorefbeamError(ValueError):
    """Input, a model or an archive that cannot be used. The command line exits with 1."""


class UsageError(CorefbeamError):
    """A wrong call. The command line exits with 2."""
