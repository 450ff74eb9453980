"""The memory of a factor study's stages, in bytes for each row of the panel, from their measured peaks."""

from knowable.factors.groups import Recipe
from knowable.settings.study import Study

LIGHT = 40  # a stage that streams the factors
BOOSTING_MB = 900  # whose sample is bounded


def of_bars(study: Study) -> int:
    """A stage that holds the whole panel, up to three times over."""
    return 150 + 24 * len(study.read_plan.columns)


def of_group(recipe: Recipe, study: Study) -> int:
    if recipe["derived"]:
        return of_bars(study) + 8 * (len(recipe["formulas"]) + 2 * len(recipe["names"]))
    return 100 + (12 if study.features.neutralise else 8) * len(recipe["names"])


def beside_rows_mb(study: Study) -> int:
    """The blocks of factors, and the matrices of their products."""
    boosts = any(model.estimator == "boosting" for model in [study.model, *study.model.candidates])
    return 200 + 50 * len(study.features.numeric) ** 2 // 10**6 + BOOSTING_MB * boosts
