"""Russian and English, and the error that a person is meant to read."""

from otryad.text.errors import InputError
from otryad.text.language import LANGUAGES, language, speaking, translator

__all__ = ["LANGUAGES", "InputError", "language", "speaking", "translator"]
