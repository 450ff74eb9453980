from pathlib import Path
from string import Formatter

import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text
from noto_cjk_sans_otc import FONT_PATH

from knowable import notices
from knowable.figures.canvas import save
from knowable.figures.screening import iv_ranking
from knowable.report.page import LAYOUT
from knowable.report.readings import READINGS
from knowable.wording.bins import rounded_bins
from knowable.wording.words import Wording

ENGLISH, CHINESE = Wording("en"), Wording("zh")
GLOSSARIES = ("term", "column", "bin")  # English falls back on the term itself


def placeholders(phrases):
    if isinstance(phrases, dict):
        return {key: placeholders(inner) for key, inner in phrases.items() if key not in GLOSSARIES}
    return {(name, spec) for _, name, spec, _ in Formatter().parse(phrases) if name}


def test_both_languages_have_the_same_phrases_with_the_same_numbers():
    assert placeholders(CHINESE.phrases) == placeholders(ENGLISH.phrases)


def test_every_warning_has_both_languages_with_the_same_values():
    phrases = {}
    for file in Path(notices.__file__).parent.glob("*.yaml"):
        own = yaml.safe_load(file.read_bytes())
        assert phrases.keys().isdisjoint(own), file
        phrases |= own
    english, chinese = (
        {kind: texts[language] for kind, texts in phrases.items()} for language in ("en", "zh")
    )
    assert placeholders(chinese) == placeholders(english)


def test_every_table_of_the_layout_has_a_title_and_a_reading():
    assert (
        {name for items in LAYOUT.values() for name in items}
        == set(READINGS)
        == set(ENGLISH.phrases["table"])
    )


@settings(derandomize=True, max_examples=200)
@given(st.sets(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=6))
def test_rounded_bins_keep_their_cuts_apart_and_in_order(cuts):
    labels = rounded_bins([f"(-inf, {cut!r}]" for cut in sorted(cuts)], ENGLISH)
    shown = [float(label[5:-1].replace("∞", "inf")) for label in labels]
    assert (shown == sorted(set(shown)) and shown == pytest.approx(sorted(cuts), rel=1e-3)) or max(
        map(abs, cuts)
    ) > 1e308


def test_a_figure_shows_names_as_typed_in_the_packaged_font(tmp_path):
    names = [r"$\frac$", "<img src=x onerror=alert(1)>", "_银行"]
    screening = pd.DataFrame({"feature": ["$x^$", *names], "iv": 0.1, "noise_iv": 0.01, "selected": True})
    figure = iv_ranking(screening, 0.02, CHINESE)
    save(figure, tmp_path / "figure.png")  # a missing glyph would warn, and mathematics fail to parse
    assert {"$x^$", *names} <= {text.get_text() for text in figure.findobj(Text)}
    assert str(findfont(FontProperties())) == str(FONT_PATH)
