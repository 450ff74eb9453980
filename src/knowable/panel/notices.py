"""Telling the user of something that does not stop the study."""

import warnings

from knowable.errors import StudyWarning


def warn(message: str) -> None:
    warnings.warn(message, StudyWarning, stacklevel=2)
