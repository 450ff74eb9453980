"""Where a table's `sentence` needs more than `facts_of` gives, its section has a function of its name.

That yields the keys of its phrases, each with its values. One named `..._shown` arranges its rows,
and `..._figures` gives each figure a name and any lines of caption.
"""

from typing import Any

from knowable.report.sentences import (
    data,
    factors,
    features,
    federated,
    holdout,
    model,
    monitor,
    score,
    splits,
    transforms,
)

SECTIONS = (data, splits, transforms, features, model, holdout, federated, factors, score, monitor)


def own_function(section: str, name: str) -> Any:
    return next((vars(module).get(name) for module in SECTIONS if module.__name__.endswith(section)), None)
