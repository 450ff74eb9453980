"""The twelve core tables from one plain pandas and scikit-learn script: the peer of workflow.py.

    python plain_study.py STUDY OUTPUT

It handles studies of the default one's shape, and checks nothing.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

study, output = map(Path, sys.argv[1:])
config = yaml.safe_load((study / "config/config.yaml").read_bytes())
entity, date, value = config["panel"]["entity"], config["panel"]["date"], config["label"]["column"]
numeric, categorical = config["features"]["numeric"], config["features"]["categorical"]


class Clip(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.bounds_ = np.quantile(X, [0.01, 0.99], axis=0)
        return self

    def transform(self, X):
        return np.clip(X, *self.bounds_)


def read(source):
    return pd.read_parquet(study / source["path"])


def save(name, table):
    pd.DataFrame(table).to_csv(output / f"{name}.csv", index=False)


def folds(rows):
    for day in np.sort(rows[date].unique())[-3:]:
        earlier = rows[date] < day
        yield day, earlier, earlier & (rows["known"] < day), rows[date] == day


rows = (
    read(config["panel"]).merge(read(config["joins"][0]), on=entity, how="left").sort_values([entity, date])
)
rows["known"], rows["change"] = (
    rows.groupby(entity)[date].shift(-1),
    rows.groupby(entity)[value].shift(-1) / rows[value] - 1,
)
keep = config["universe"]["keep"][0]
rows = rows[
    (rows[date] >= str(config["universe"]["start"]))
    & rows[keep["column"]].isin(keep["values"])
    & rows["known"].notna()
]
for step in config["features"]["derived"]:
    column = rows[step["of"]]
    rows[step["name"]] = (
        np.log(column.where(column > 0)) if step["op"] == "log" else column.fillna(step["value"])
    )
gap = 12 * (rows["known"].dt.year - rows[date].dt.year) + rows["known"].dt.month - rows[date].dt.month
kept = (gap == 3) & np.isfinite(rows["change"])
horizons = kept.groupby(gap.rename("horizon_months")).agg(candidates="size", kept="sum")
save("horizon_audit", horizons.assign(excluded=horizons["candidates"] - horizons["kept"]).reset_index())
rows = rows[kept]
rows["label"] = (rows["change"] >= rows.groupby(date)["change"].transform("quantile", 0.8)).astype(int)

decision = rows.loc[rows[date] >= str(config["split"]["holdout_start"]), date].min()
samples, audit = {}, []
for sample, some in {"all": rows, "complete": rows.dropna(subset=numeric)}.items():
    samples[sample] = train, holdout = some[some["known"] < decision], some[some[date] >= decision]
    for part, held in {"train": train, "holdout": holdout}.items():
        purged = (len(some) - len(train) - len(holdout)) * (part == "train")
        dates = {
            "first_feature_date": held[date].min(),
            "last_feature_date": held[date].max(),
            "last_label_date": held["known"].max(),
        }
        audit.append(
            {
                "sample": sample,
                "part": part,
                **dates,
                "rows": len(held),
                "purged": purged,
                "positive_rate": held["label"].mean(),
            }
        )
    save(
        "time_fold_audit" if sample == "all" else "oof_fold_audit",
        [
            {
                "validation_date": day,
                "candidates": earlier.sum(),
                "purged": (earlier & ~fit).sum(),
                "fit_rows": fit.sum(),
                "illegal_labels": (train.loc[fit, "known"] >= day).sum(),
                "validation_rows": validation.sum(),
            }
            for day, earlier, fit, validation in folds(train)
        ],
    )
save("split_audit", audit)

train, holdout = samples["complete"]
lower, upper = train[numeric].quantile(0.01), train[numeric].quantile(0.99)
shares = {
    f"{name}_clipped": (part[numeric].lt(lower) | part[numeric].gt(upper)).mean()
    for name, part in {"train": train, "holdout": holdout}.items()
}
save("winsor_audit", {"feature": numeric, "lower": lower, "upper": upper, **shares})
save(
    "groupkfold_audit",
    [
        {
            "fold": number,
            "entity_overlap": len(set(train[entity].iloc[fit]) & set(train[entity].iloc[validation])),
            "unavailable_labels": (train["known"].iloc[fit] >= decision).sum(),
        }
        for number, (fit, validation) in enumerate(GroupKFold(5).split(train, groups=train[entity]), 1)
    ],
)
pca = make_pipeline(Clip(), StandardScaler(), PCA()).fit(train[numeric].to_numpy())[-1]
components, ratio = [f"PC{number + 1}" for number in range(len(numeric))], pca.explained_variance_ratio_
save("pca_loadings", {"feature": numeric, **dict(zip(components, pca.components_, strict=True))})
save(
    "pca_variance",
    {
        "component": components,
        "eigenvalue": pca.explained_variance_,
        "ratio": ratio,
        "cumulative": ratio.cumsum(),
    },
)
counts = train["label"].value_counts().sort_index()
save("class_weights", {"label": counts.index, "rows": counts, "weight": len(train) / (2 * counts)})

train, holdout = samples["all"]
numbers = make_pipeline(SimpleImputer(strategy="median"), Clip(), StandardScaler())
categories = make_pipeline(
    SimpleImputer(strategy="most_frequent"), OneHotEncoder(min_frequency=20, handle_unknown="ignore")
)
columns = ColumnTransformer(
    [("numeric", numbers, numeric), ("categorical", categories, categorical)], sparse_threshold=1
)
model = Pipeline(
    [("columns", columns), ("model", LogisticRegression(class_weight="balanced", tol=1e-6, max_iter=5000))]
)
X, y = train[numeric + categorical], train["label"]
cv = [(np.flatnonzero(fit), np.flatnonzero(validation)) for _, _, fit, validation in folds(train)]
scoring, timings = {"roc_auc": "roc_auc", "pr_auc": "average_precision"}, []
for workers in (1, 2):
    started = time.perf_counter()
    scores = cross_validate(model, X, y, cv=cv, scoring=scoring, n_jobs=workers)
    timings.append(
        {"workers": workers, "wall_seconds": time.perf_counter() - started}
        | {name: scores[f"test_{name}"].mean() for name in scoring}
    )
save("parallel_timing", timings)
grid = {"model__C": [0.1, 1.0], "model__class_weight": [None, "balanced"]}
search = GridSearchCV(model, grid, cv=cv, scoring=scoring, refit="pr_auc", n_jobs=2).fit(X, y)
results = pd.DataFrame(search.cv_results_).sort_values("rank_test_pr_auc")
save(
    "grid_search", {"C": results["param_model__C"]} | {name: results[f"mean_test_{name}"] for name in scoring}
)
probability, truth = search.predict_proba(holdout[numeric + categorical])[:, 1], holdout["label"]
scores = {
    "roc_auc": roc_auc_score(truth, probability),
    "pr_auc": average_precision_score(truth, probability),
    "base_rate": truth.mean(),
}
save("holdout", {"metric": list(scores), "value": list(scores.values())})
