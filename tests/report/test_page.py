"""The report in a real browser, and the workbook, for a study in Chinese whose names try to be code."""

import base64
import codecs
import os
import re
import shutil
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from tests.studies import STOCKS, Folder

NAMES = ("<img src=x onerror=alert(1)>", "=SUM(1,1)", r"$\frac$", "{=1}", "007", "银行")
FEATURE = "<b>$\\市盈率$</b> <!--/run-->"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def hostile(built):
    derived = [*STOCKS["features"]["derived"], {"name": FEATURE, "op": "fill", "of": "pe", "value": 20}]
    features = {"derived": derived, "numeric": [FEATURE, "size"], "categorical": ["sector"]}
    config = STOCKS | {
        "language": "zh",
        "features": features,
        "universe": STOCKS["universe"] | {"drop": [{"column": "sector", "values": ["银行业"]}]},
        "binning": {"method": "equal_frequency"},
        "model": {"encoding": "woe"},
    }
    return built("hostile", lambda path: Folder.of_stocks(path, config, sectors=NAMES))


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("takes Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def opened(browser):
    """Opens a study's report, and fails the test on any console error, dialog or request."""
    page, trouble = browser.new_page(offline=True), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def open_report(study):
        page.goto((study / "results/report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


def test_the_navigation_reaches_each_section_in_order(opened, market):
    page = opened(market)
    links = page.locator("nav a")
    assert links.all_inner_texts() == [
        "Summary",
        "Data",
        "Splits",
        "Transforms",
        "Features",
        "Model",
        "Holdout",
        "Reproduce",
    ]
    for link in links.all()[::-1]:
        link.click()
        assert (
            0 <= page.locator(link.get_attribute("href")).bounding_box()["y"] < page.viewport_size["height"]
        )
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == len(
        list((market / "results/figures").iterdir())
    )


def test_a_long_table_unfolds_and_sorts_by_number(opened, market):
    article = opened(market).locator("#table-woe_bins")
    assert not article.locator("table").is_visible()
    article.locator("summary").last.click()
    expected = sorted(market.table("woe_bins")["rows"])
    for order in (expected, expected[::-1]):
        article.get_by_role("button", name="rows").click()
        assert article.locator("td:nth-child(3)").all_inner_texts() == [f"{count:,}" for count in order]


@pytest.mark.parametrize("name", ["market", "credit", "hostile"])
def test_each_table_has_a_sentence_with_its_numbers_and_its_csv_and_the_page_fits_a_phone(
    opened, request, name
):
    study = request.getfixturevalue(name)
    page = opened(study)
    for file in (study / "results/tables").iterdir():
        article = page.locator(f"#table-{file.stem}")
        assert (
            base64.b64decode(article.locator("a[download]").get_attribute("href").split(",")[1])
            == codecs.BOM_UTF8 + file.read_bytes()
        )
        sentence = article.locator("p").first.inner_text()
        assert sentence and not re.search(r"\bnan\b", sentence)
        assert re.search(r"\d", sentence) or study.table(file.stem).empty
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_cautions_stand_beside_their_results_and_only_where_they_apply(opened, market, credit):
    page = opened(market)
    assert "Simulated data" in page.inner_text("header") and "Verdict:" in page.inner_text("header")
    for table, caution in {
        "horizon_audit": "market cap is not a return",
        "winsor_audit": "negative PE is a real loss",
        "pca_variance": "name no cause",
        "groupkfold_audit": "entities, not times",
        "holdout": "weak signal",
    }.items():
        assert caution in page.inner_text(f"#table-{table}")
    text = opened(credit).inner_text("main")
    assert "Accuracy misleads" in text
    assert not any(caution in text for caution in ("not a return", "negative PE", "weak signal", "A log is"))


def test_users_text_stays_text_in_the_page(opened, hostile):
    page = opened(hostile)
    cells = page.locator("#table-encoding_comparison td:nth-child(2)").all_text_contents()
    assert sorted(cells) == sorted(NAMES)
    assert FEATURE in page.inner_text("#table-winsor_audit") and "结论" in page.inner_text("header")
    assert page.locator("b, img[src=x]").count() == 0


def test_a_warning_is_in_the_reports_language(opened, hostile):
    assert "'sector' 列中没有 '银行业'。是否应为 '银行'？" in opened(hostile).inner_text("header")


def test_chinese_renders_in_every_figure(hostile):
    logs = list(hostile.path.glob("logs/*_figure*.log"))
    assert len(logs) == 7 and not [
        log for log in logs if re.search("Glyph|findfont", log.read_text(encoding="utf-8"))
    ]


def test_the_workbook_has_a_sheet_for_each_table_and_no_formula(hostile):
    sheets = pd.read_excel(hostile / "results/tables.xlsx", None, engine="calamine", dtype=object)
    assert set(sheets) == {path.stem for path in (hostile / "results/tables").iterdir()}
    assert sorted(sheets["encoding_comparison"]["category"]) == sorted(NAMES)
    assert sheets["holdout"]["value"].tolist() == pytest.approx(
        hostile.table("holdout")["value"].tolist(), rel=1e-15, nan_ok=True
    )
    with zipfile.ZipFile(hostile / "results/tables.xlsx") as book:
        assert not [name for name in book.namelist() if re.search(rb"<f[ >]", book.read(name))]
