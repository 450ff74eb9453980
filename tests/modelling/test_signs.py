import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from knowable.errors import StudyWarning
from knowable.modelling.inspection import warn_of_hidden_signs
from knowable.modelling.pipeline import fit_pipeline
from knowable.settings.model import Candidate
from tests.modelling.cases import preparation


def fitted(cells, **model):
    """From the rows and positives of each (a, b)."""
    records = [(a, b, row < positives) for (a, b), (rows, positives) in cells.items() for row in range(rows)]
    rows = pd.DataFrame(records, columns=["a", "b", "label"]).astype(int)
    return fit_pipeline(rows, Candidate(encoding="woe", C=0.1, **model), preparation(["a", "b"], [])), rows


@pytest.mark.parametrize("class_weight", ["none", "balanced"])
def test_a_wrong_sign_that_the_penalty_hides_is_warned_of(class_weight):
    # b mostly repeats a. At either value of a, it lowers the rate.
    cells = {(0, 0): (300, 45), (0, 1): (20, 2), (1, 0): (20, 11), (1, 1): (300, 150)}
    pipeline, rows = fitted(cells, class_weight=class_weight)
    assert (pipeline["classify"].estimator_.coef_ > 0).all()
    plain = LogisticRegression(C=np.inf, tol=1e-10).fit(pipeline["encode"].transform(rows), rows["label"])
    with pytest.warns(StudyWarning, match=f"'b' is {plain.coef_[0, 1]:.3g}, against its WOE") as caught:
        warn_of_hidden_signs(pipeline, rows)
    assert len(caught) == 1


@pytest.mark.parametrize(
    "cells",
    [
        {(0, 0): (300, 30), (0, 1): (100, 20), (1, 0): (100, 30), (1, 1): (300, 150)},
        {(0, 0): (300, 30), (1, 1): (300, 150)},
        {(0, 0): (300, 30), (1, 0): (300, 150)},
        {(0, 0): (300, 0), (0, 1): (100, 0), (1, 0): (100, 100), (1, 1): (300, 300)},
    ],
    ids=["both count", "twins", "constant", "separated"],
)
def test_sound_signs_draw_no_warning(cells, recwarn):
    warn_of_hidden_signs(*fitted(cells))
    assert not recwarn.list
