"""Principal components of the winsorised, standardised training rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from knowable.errors import Finding
from knowable.modelling.encoder import numeric_steps
from knowable.splits.purge import Fold

BIPLOT_ROWS = 4000


@dataclass(frozen=True)
class Components:
    standardised: np.ndarray
    eigenvalues: np.ndarray
    loadings: pd.DataFrame  # a row a feature, a column a component


def principal_components(values: pd.DataFrame, winsor: tuple[float, float]) -> Components:
    standardised = numeric_steps(winsor).fit_transform(values)
    eigenvalues, vectors = np.linalg.eigh(np.cov(standardised.T))
    eigenvalues, vectors = eigenvalues[::-1].clip(0), vectors[:, ::-1]
    # Rounded, so that of two loadings of one size the first is made positive, and not the luckier.
    largest = vectors[np.abs(vectors).round(12).argmax(axis=0), np.arange(len(vectors))]
    names = [f"PC{number + 1}" for number in range(len(vectors))]
    return Components(
        standardised,
        eigenvalues,
        pd.DataFrame(vectors * np.sign(largest), values.columns.rename("feature"), names),
    )


def pca_variance(components: Components) -> pd.DataFrame:
    ours = components.eigenvalues
    theirs = PCA(svd_solver="full").fit(components.standardised).explained_variance_
    theirs = np.pad(theirs, (0, len(ours) - len(theirs)))
    if not np.allclose(ours, theirs, rtol=1e-8, atol=1e-10):
        raise Finding(f"The eigenvalues {ours} disagree with scikit-learn's {theirs}.")
    ratio = pd.Series(ours) / ours.sum()
    columns = {"eigenvalue": ours, "sklearn_eigenvalue": theirs, "ratio": ratio, "cumulative": ratio.cumsum()}
    return pd.DataFrame({"component": components.loadings.columns, **columns})


def biplot_scores(components: Components, labels: pd.Series) -> pd.DataFrame:
    """An even spread of the rows, on the first two components."""
    shown = slice(None, None, len(labels) // BIPLOT_ROWS + 1)
    scores = components.standardised[shown] @ components.loadings.iloc[:, :2]
    return scores.assign(label=labels.to_numpy()[shown])


def pca_stability(
    values: pd.DataFrame, final: Fold, folds: list[Fold], winsor: tuple[float, float]
) -> pd.DataFrame:
    last, *earlier = (
        principal_components(values.iloc[fold.fit], winsor).loadings for fold in (final, *folds)
    )
    cosines = {
        fold.name: (loadings * last).sum().abs().clip(upper=1)
        for fold, loadings in zip(folds, earlier, strict=True)
    }
    return pd.concat(cosines, names=["validation_date", "component"]).reset_index(name="agreement")
