"""The fitted pipeline on disk: a skops archive, which holds no pickle and runs no code when opened."""

import json
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

import skops.io
from sklearn.pipeline import Pipeline

from knowable.errors import StudyError, listing

FORMAT = 1
# Saved pipelines name these classes, so each stays importable under its name for good.
TRUSTED = [
    "knowable.binning.binner.Binner",
    "knowable.binning.bins.Bins",
    "knowable.modelling.classifier.Densifier",
    "knowable.modelling.classifier.ShiftedClassifier",
    "knowable.modelling.encoder.FeatureEncoder",
    "knowable.modelling.logistic.Logistic",
    "knowable.transforms.clipper.QuantileClipper",
    "knowable.transforms.target_encoder.PointInTimeTargetEncoder",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.model_selection._split.KFold",
]


def save_pipeline(pipeline: Pipeline, path: Path) -> None:
    """skops names its parts by memory address. They are renumbered, so that equal models give equal bytes."""
    numbers: dict[Any, int] = {}
    files: dict[str, str] = {}

    def renumbered(node: dict[str, Any]) -> dict[str, Any]:
        if "__loader__" in node and "__id__" in node:
            node["__id__"] = numbers.setdefault(node["__id__"], len(numbers) + 1)
        if "__loader__" in node and "file" in node:
            node["file"] = files.setdefault(node["file"], f"{len(files)}{Path(node['file']).suffix}")
        return node

    archive = BytesIO(skops.io.dumps({"format": FORMAT, "pipeline": pipeline}))
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(path, "w") as target:
        schema = json.loads(source.read("schema.json"), object_hook=renumbered)
        target.writestr(zipfile.ZipInfo("schema.json"), json.dumps(schema), zipfile.ZIP_DEFLATED)
        for old, new in files.items():
            target.writestr(zipfile.ZipInfo(new), source.read(old), zipfile.ZIP_DEFLATED)


def load_pipeline(path: Path) -> Pipeline:
    if foreign := set(skops.io.get_untrusted_types(file=path)) - set(TRUSTED):
        raise StudyError(
            f"{path} holds {listing(sorted(foreign))}, which this release does not save. It was not opened."
        )
    saved = skops.io.load(path, trusted=TRUSTED)
    if saved["format"] > FORMAT:
        raise StudyError(
            f"{path} has format {saved['format']}, and this release reads up to {FORMAT}. Upgrade knowable."
        )
    return saved["pipeline"]
