"""Telling the user of something that does not stop the study, in each language that a report may have."""

import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import yaml

from knowable.errors import StudyWarning, listing

Texts = dict[str, str]  # by language
QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
LISTING = re.compile(rf"(?P<names>{QUOTED}(?:, {QUOTED})*)(?: and (?P<rest>[\d,]+) more)?")  # of `listing`


def warn(kind: str, /, **values: object) -> None:
    texts = worded(kind, **values)
    warnings.warn(StudyWarning(texts["en"], {"kind": kind} | texts), stacklevel=3)


def worded(kind: str, /, **values: object) -> Texts:
    """A value may itself be worded."""
    return {
        language: phrase.format(**{name: _in(language, value) for name, value in values.items()}).rstrip()
        for language, phrase in _phrases()[kind].items()
    }


def _in(language: str, value: object) -> object:
    """
    >>> _in("zh", listing(["a, b", "age: missing", "age: special -9", "c"], limit=3))
    "'a, b'、'age: 缺失'、'age: 特殊值 -9' 等（另有 1 个）"
    """
    if isinstance(value, dict):
        return value[language]
    if not (language == "zh" and isinstance(value, str) and (listed := LISTING.fullmatch(value))):
        return value
    names = "、".join(re.findall(QUOTED, listed["names"]))
    names = re.sub(r": special (?=[-+.e\d]+')", ": 特殊值 ", names).replace(": missing'", ": 缺失'")
    return f"{names} 等（另有 {listed['rest']} 个）" if listed["rest"] else names


def worded_suggestion(name: object, choices: Iterable[object]) -> Texts:
    choices = list(dict.fromkeys(choices))
    folded = {str(choice).casefold(): str(choice) for choice in choices}
    if nearest := get_close_matches(str(name).casefold(), folded, n=1):
        return worded("did_you_mean", name=folded[nearest[0]])
    return worded("choose_from", names=listing(choices))


def suggestion(name: object, choices: Iterable[object]) -> str:
    """In English, as an error gives it.

    >>> suggestion("Fold", ["folds", "seed"])
    "Did you mean 'folds'?"
    """
    return worded_suggestion(name, choices)["en"]


@cache
def _phrases() -> dict[str, Texts]:
    return yaml.safe_load(b"\n".join(map(Path.read_bytes, Path(__file__).parent.glob("*.yaml"))))
