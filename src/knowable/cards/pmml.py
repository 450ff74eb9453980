"""A scorecard as PMML 4.4. Of a feature's attributes, the first that fits gives the points."""

import math
import re
from collections.abc import Iterator
from importlib.metadata import version
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from knowable.binning import reasons
from knowable.binning.bins import Bins
from knowable.binning.inputs import Category
from knowable.binning.precision import in_single
from knowable.binning.scorecard import Scorecard
from knowable.errors import StudyError
from knowable.text import MISSING_TEXT

NAMESPACE = "http://www.dmg.org/PMML-4_4"
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
MISSING = sorted({"NaN", *(form for text in MISSING_TEXT for form in (text, text.upper(), text.title()))})


def to_pmml(card: Scorecard, name: str) -> str:
    def unused(field: str) -> str:
        return unused(f"card_{field}") if field in card.bins else field

    target, number = unused("predicted_score"), {"optype": "continuous", "dataType": "double"}
    text = {"optype": "categorical", "dataType": "string"}
    fields = [
        _tag("DataField", name=feature, **number)
        if bins.cuts is not None
        else _tag(
            "DataField", *(_tag("Value", value=v, property="missing") for v in MISSING), name=feature, **text
        )
        for feature, bins in card.bins.items()
    ]
    outputs = [
        _tag("OutputField", name=unused(reason), feature="reasonCode", rank=rank, **text)
        for rank, reason in enumerate(reasons.names(card.scale.reasons), 1)
    ]
    model = _tag(
        "Scorecard",
        _tag(
            "MiningSchema",
            *(
                _tag("MiningField", name=feature, invalidValueTreatment="returnInvalid")
                for feature in card.bins
            ),
            _tag("MiningField", name=target, usageType="target"),
        ),
        _tag(
            "Output", _tag("OutputField", name=unused("score"), feature="predictedValue", **number), *outputs
        ),
        _tag("Characteristics", *_characteristics(card)),
        modelName=name,
        functionName="regression",
        initialScore=0,
        useReasonCodes="true",
        reasonCodeAlgorithm="pointsBelow",
        baselineMethod="other",
    )
    document = _tag(
        "PMML",
        _tag("Header", _tag("Application", name="Knowable", version=version("knowable"))),
        _tag("DataDictionary", *fields, _tag("DataField", name=target, **number)),
        model,
        xmlns=NAMESPACE,
        version="4.4",
    )
    ElementTree.indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(document, encoding="unicode")}\n'


def _characteristics(card: Scorecard) -> Iterator[Element]:
    # An evaluator gives a loss of 0 as a reason, and drops a gain. So each baseline lies just under the
    # best bin, by less than any loss, and by a power of two, which rounds nothing.
    least = min((loss.size for loss in reasons.losses(card.points)), default=1)
    margin = 2.0 ** math.floor(math.log2(min(least, 1) / 2))
    for feature, bins in card.bins.items():
        points = card.points[feature]
        attributes = (_tag("Attribute", test, partialScore=points[at]) for at, test in _tests(feature, bins))
        baseline = max(points) - margin
        yield _tag("Characteristic", *attributes, name=feature, reasonCode=feature, baselineScore=baseline)


def _tests(feature: str, bins: Bins) -> Iterator[tuple[int, Element]]:
    """Each bin's position and its predicate. A study's categories are all text."""

    def test(operator: str, **value: Category) -> Element:
        return _tag("SimplePredicate", field=feature, operator=operator, **value)

    missing, special = bins.ordinary + len(bins.special), list(enumerate(bins.special, bins.ordinary))
    yield missing, test("isMissing")
    if bins.cuts is None:
        for at, group in [*((at, [code]) for at, code in special), *enumerate(bins.groups or [])]:
            yield at, _any([test("equal", value=category) for category in group])
        yield missing + 1, _tag("True")
        return
    yield missing, _any([test("greaterThan", value=1e308), test("lessThan", value=-1e308)])
    for at, code in special:
        if not isinstance(code, str):
            yield at, _any([test("equal", value=form) for form in dict.fromkeys([code, in_single(code)])])
    for at, cut in enumerate(bins.cuts):
        stored = [test("equal", value=in_single(cut))] * (in_single(cut) > cut)
        yield at, _any([test("lessOrEqual", value=cut), *stored])
    yield len(bins.cuts), _tag("True")


def _any(tests: list[Element]) -> Element:
    if len(tests) > 1:
        return _tag("CompoundPredicate", *tests, booleanOperator="or")
    return tests[0] if tests else _tag("False")


def _tag(tag: str, /, *children: Element, **attributes: object) -> Element:
    element = Element(tag, {key: str(value) for key, value in attributes.items()})
    for value in filter(NOT_IN_XML.search, element.attrib.values()):
        raise StudyError(f"{value!r} holds a control character, which PMML cannot. Remove it from the data.")
    element.extend(children)
    return element
