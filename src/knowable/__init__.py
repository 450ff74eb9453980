"""Feature studies that use only what was knowable at the time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from knowable.binning.binner import Binner
    from knowable.cards.card import load_card
    from knowable.formulas.computing import compute
    from knowable.notebook.evaluating import evaluate
    from knowable.notebook.leaks import find_leaks
    from knowable.notebook.running import run
    from knowable.splits.walk_forward import PurgedWalkForward
    from knowable.transforms.clipper import QuantileClipper
    from knowable.transforms.target_encoder import PointInTimeTargetEncoder

__all__ = [
    "Binner",
    "PointInTimeTargetEncoder",
    "PurgedWalkForward",
    "QuantileClipper",
    "compute",
    "evaluate",
    "find_leaks",
    "load_card",
    "run",
]

_HOMES = {
    "Binner": "knowable.binning.binner",
    "PointInTimeTargetEncoder": "knowable.transforms.target_encoder",
    "PurgedWalkForward": "knowable.splits.walk_forward",
    "QuantileClipper": "knowable.transforms.clipper",
    "compute": "knowable.formulas.computing",
    "evaluate": "knowable.notebook.evaluating",
    "find_leaks": "knowable.notebook.leaks",
    "load_card": "knowable.cards.card",
    "run": "knowable.notebook.running",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that loading the Snakefile does not pay for scikit-learn.
    if name not in _HOMES:
        raise AttributeError(f"module 'knowable' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
