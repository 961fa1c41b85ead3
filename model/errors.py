"""Errors whose message is one line that tells the user what to change."""


class PatchExplainerError(Exception):
    """Bad input or settings. The command line prints the message and exits with status 2."""


class InputError(PatchExplainerError):
    """A repository, revision, diff, data set or file cannot be used."""


class SettingsError(PatchExplainerError):
    """A setting or option is missing or wrong."""


class ModelError(PatchExplainerError):
    """A model or adapter cannot be had, or the two do not belong together."""


class OutageError(ModelError):
    """A model cannot be had right now, and a later try may work."""
