"""The report, opened as a file in a real browser. Firefox repeats all but the long audits."""

import csv
import json
import os
import shutil
from base64 import b64decode
from functools import cache
from importlib.resources import files

import pytest
from pypdf import PdfReader
from report_tools import (
    HOSTILE,
    awkward,
    countries,
    facts_for,
    growing,
    page_of,
    tables_of,
    what_ifs,
    with_map,
    world,
)
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from co2cast.outlook.documents.page import charts_of
from co2cast.printing import number

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

DESKTOP, PHONE = (1280, 800), (360, 700)
VIEWS = ["place", "compare", "all", "targets", "scenarios", "budget", "warming", "record", "data"]
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking"
FLAGS += " disable-component-update disable-sync"
WATCH = "() => { window.faults = []; addEventListener('error', (e) => faults.push(e.message)); }"


def untested():
    return tables_of(growing(["only"]), origins=[], horizon=1)


def programs(*names):
    if not all(found := [shutil.which(name) for name in names]):
        pytest.skip(f"needs {' and '.join(names)} on PATH")
    return found


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location, driver = programs("chromium", "chromedriver")
    options.enable_bidi = True
    for flag in FLAGS.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = programs("firefox-esr", "geckodriver")
    options.enable_bidi = True
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Page:
    """A browser on one report."""

    def __init__(self, browser, folder):
        self.browser, self.folder, self.run = browser, folder, browser.execute_script
        self.size = None

    def open(self, report, view="", size=DESKTOP):
        self.browser.get("about:blank")
        self.resize(size)
        self.browser.get(f"{report.as_uri()}#{view}")

    def resize(self, size):
        if size != self.size:
            viewport = dict(zip(["width", "height"], size, strict=True))
            self.browser.browsing_context.set_viewport(
                context=self.browser.current_window_handle, viewport=viewport
            )
        self.size = size

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def press(self, text, within="main"):
        buttons = self.one(within).find_elements("xpath", f".//button[.='{text}']")
        next(button for button in buttons if button.is_displayed()).click()

    def wait(self, condition):
        return WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition())

    def type(self, selector, text):
        """Put in the text at one stroke, since each key is slow, and press Enter."""
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.run(script, field := self.one(selector), text)
        field.send_keys(Keys.ENTER)

    def search(self, text, name):
        self.type("#find input", text)
        self.wait(lambda: self.texts("#answer h2") == [name])

    def saved(self, ending):
        [file] = self.wait(lambda: [f for f in self.folder.glob(f"*.{ending}") if f.stat().st_size])
        content = file.read_bytes()
        file.unlink()
        return content

    def saved_rows(self):
        return list(csv.DictReader(self.saved("csv").decode("utf-8-sig").splitlines()))


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    with request.param(folder) as session:
        session.script.add_preload_script(function_declaration=WATCH)
        yield Page(session, folder)


@pytest.fixture
def page(browser):
    yield browser
    assert browser.run("return window.faults") == []


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    @cache
    def to_file(study):
        path = tmp_path_factory.mktemp("report") / "a report.html"
        path.write_text(page_of(with_map(facts_for(study))), encoding="utf-8")
        return path

    return to_file


@pytest.fixture(scope="module")
def report(write):
    return write(countries)


@pytest.fixture(scope="module")
def hostile(write):
    return write(awkward)


def test_search_takes_codes_common_names_and_no_accents(page, report):
    page.open(report)
    wanted = {
        "UK": "GBR",
        "usa": "USA",
        "U.S.": "USA",
        "Cote d'Ivoire": "CIV",
        "ivory": "CIV",
        "Türkiye": "TUR",
        "sao tome & principe": "STP",
        "niger": "NER",
        "ukr": "UKR",
        "kingdom": "GBR",
        **dict.fromkeys(["EU", "EU27", "eu-27", "European Union (27)"], "European Union"),
        "Atlantis": None,
    }
    found = page.run("return arguments[0].map((text) => matches(text)[0]?.code)", list(wanted))
    assert dict(zip(wanted, found, strict=True)) == wanted
    page.one("#find input").send_keys("east africa", Keys.ENTER)
    page.wait(lambda: page.texts("#all tbody a") == ["Kenya", "Uganda"])
    members = page.run("return filtered('EU27').map(({ code }) => code)")
    assert members == ["European Union", "DEU", "FRA"]


def test_the_address_holds_the_place_through_reload_and_back(page, report):
    page.open(report)
    page.search("kenya", "Kenya")
    page.search("UK", "United Kingdom")
    page.browser.back()
    page.wait(lambda: page.texts("#answer h2") == ["Kenya"])
    page.browser.refresh()
    assert page.texts("#answer h2") == ["Kenya"]
    page.browser.get("about:blank")
    page.browser.back()
    page.wait(lambda: page.texts("#answer h2") == ["Kenya"])
    assert page.texts(".hero figure text")[0].startswith("Kenya")
    assert page.one("#find input").get_property("value") == ""
    page.one("h1 a").click()
    page.wait(lambda: page.texts("#answer h2") == ["Total"])


def test_back_finds_the_view_as_it_was_left(page, report):
    page.open(report, "place=FRA")
    page.press("Table")
    link = page.one("#details li a")
    top = page.run("arguments[0].scrollIntoView(); return scrollY", link)
    link.click()
    page.wait(lambda: page.texts("#answer h2") == ["European Union"])
    assert page.run("return scrollY") == 0
    page.browser.back()
    page.wait(lambda: page.texts("#answer h2") == ["France"])
    assert page.run("return scrollY") == pytest.approx(top, abs=1)
    assert top > 1000
    assert page.one(".hero table").is_displayed()


def test_a_chart_gives_the_tables_values_by_keyboard_pointer_and_download(page, report):
    forecast = countries()["forecast"].query("country == 'KEN' and model == 'walk'")
    end = forecast.iloc[-1]
    page.open(report, "place=KEN")
    assert {"Data", "Central forecast", "80% range", "95% range"} < set(page.texts(".hero text"))
    page.one(".hero .plot").send_keys(Keys.END)
    low, median, high = (number(end[name]) for name in ("q0.1", "q0.5", "q0.9"))
    assert page.texts(".hero .tip b")[:2] == [median, f"{low} to {high}"]
    ActionChains(page.browser, duration=0).move_to_element(page.one(".hero .plot")).perform()
    assert page.texts(".hero .tip span") == ["Data"]

    page.press("Table")
    assert page.texts(".hero tbody tr:first-child > *")[:3] == ["2024", "", median]
    page.press("Save as CSV")
    rows = [row for row in page.saved_rows() if row["series"] == "Central forecast"]
    assert [float(row["q0.975"]) for row in rows] == pytest.approx(forecast["q0.975"], rel=1e-5)
    page.press("Save picture")
    picture = page.saved("png")
    assert picture.startswith(b"\x89PNG")
    assert len(picture) > 30_000  # a blank one takes less


def test_a_scenario_or_a_projection_is_switched_off_and_on_and_the_link_keeps_the_choice(
    page, write
):
    def drawn():
        return "Polish exit" in page.texts(".hero svg text")

    page.open(write(what_ifs), "place=POL")
    assert drawn()
    page.one(".hero fieldset input").send_keys(Keys.SPACE)
    assert not drawn()
    assert "Steep" in page.texts(".hero svg text")
    page.one(".hero input[value=Agency]").click()
    assert "Steep" not in page.texts(".hero svg text")
    page.search("total", "Total")
    page.one("nav a").click()
    page.browser.refresh()
    assert page.texts("#answer h2") == ["Total"]
    assert not drawn()
    page.one(".hero fieldset input").click()
    assert page.run("return location.hash").endswith("show=polish_exit")
    page.one(".hero .plot").send_keys(Keys.END)
    rows = what_ifs()["scenarios"].query("country == 'Total' and scenario == 'polish_exit'")
    assert page.texts(".hero .tip b")[-1] == number(rows["q0.5"].iloc[-1])


def test_the_table_sorts_filters_and_saves(page, report):
    series = countries()["series"].sort_values("latest")
    page.open(report, "page=all")
    page.press("2019")
    page.press("2019")
    page.browser.refresh()
    assert page.texts("#all tbody a") == list(series["name"])
    page.type("#filter", "south asia")
    assert page.texts("#all tbody th") == ["India"]
    page.press("Save as CSV")
    [row] = page.saved_rows()
    assert float(row["latest (Mt)"]) == series.set_index("country").loc["IND", "latest"]
    assert None not in [*row, *row.values()]


def test_places_can_be_compared(page, report):
    page.open(report, "page=compare&with=KEN&with=CIV")
    page.type("#add input", "uganda")
    Select(page.one("#measure")).select_by_value("index")
    page.one("#chosen button").click()
    page.browser.refresh()
    assert page.texts("#compared tbody th")[1:] == ["Uganda"]
    page.one("[data-page=compare] .plot").send_keys(Keys.END, *[Keys.LEFT] * 5)
    assert page.texts(".tip b") == ["100"]
    assert page.texts("#passed-over p")[0].startswith("No figures that compare on this measure: C")

    Select(page.one("#measure")).select_by_value("per_head")
    page.search("kenya", "Kenya")
    page.one("nav a[href*=compare]").click()
    page.wait(page.one("#compared").is_displayed)
    end = countries()["derived"].query("country == 'UGA' and measure == 'per_head'").iloc[-1]
    low, median, high = (number(end[name]) for name in ("q0.1", "q0.5", "q0.9"))
    assert page.texts("#compared td")[-1] == f"{median} ({low} to {high})"

    eight = "&with=".join(["", "GBR", "UKR", "USA", "UGA", "COL", "KEN", "CHN", "IND"])
    page.run("location.hash = arguments[0]; show()", f"page=compare{eight}")
    page.type("#add input", "france")
    assert page.texts("#compared tbody th")[0] == "United Kingdom"
    assert page.texts("#passed-over p") == ["The chart has room for 8. Remove one to see: France."]


def test_the_map_gives_the_tables_values_and_leads_to_the_place(page, report):
    facts = with_map(facts_for(countries))
    page.open(report, "page=all")
    page.one("#mapped input").send_keys(Keys.DOWN)
    kenya = page.one("#map [data-code=KEN]")
    assert kenya.get_attribute("fill") == facts["map"]["measures"][1]["colors"]["KEN"]
    assert "NRU" in page.texts("#map text")
    page.run("arguments[0].scrollIntoView({ block: 'center' })", kenya)
    ActionChains(page.browser, duration=0).move_to_element(kenya).perform()
    assert page.texts("#map .tip") == [f"Kenya: {facts['places']['KEN']['cells']['per_head'][0]}"]
    kenya.click()
    page.wait(lambda: page.texts("#answer h2") == ["Kenya"])


def test_names_stay_text(page, hostile):
    page.open(hostile)
    for name in HOSTILE[:4]:
        page.search(name, name)
    page.search("=1+1", "=1+1")
    page.press("Save as CSV")
    assert page.saved_rows()[0]["chart"].startswith("'=1+1")
    assert "<u>mine</u>" in page.texts("[data-page=targets] h3")
    assert page.texts("b, i, u, pair") == []
    assert page.run("return window.ran") is None


def test_every_view_is_drawn_and_nothing_is_fetched(page, report, hostile, write):
    script = """
        const all = (selector, within) => [...within.querySelectorAll(selector)];
        const facts = JSON.parse(document.getElementById("facts").textContent);
        const places = facts.places.map(({ code }) => ({ place: code }));
        const measures = ["total", "per_head", "intensity", "index"];
        const views = [
          ...places, ...arguments[0].map((page) => ({ page })), { place: "<u>" }, { page: "x" },
          ...measures.flatMap((measure) => [places.slice(0, 8), places.slice(-8)].map((some) =>
            [["page", "compare"], ["measure", measure], ...some.map((at) => ["with", at.place])])),
        ];
        return views.filter((view) => {
          const page = show(new URLSearchParams(view));
          const empty = all("tbody", page).some((body) => !body.rows.length);
          return empty || /NaN|undefined|Infinity|None|\\bnull\\b|\\bnan\\b/.test(
            page.innerText + all("svg", page).map((chart) => chart.outerHTML));
        });
    """
    for each in (report, hostile, write(untested), write(world), write(what_ifs)):
        page.open(each)
        assert page.run(script, VIEWS) == []
        assert page.run("return performance.getEntriesByType('resource')") == []


def test_the_script_prints_numbers_as_python_does(page, report):
    page.open(report)
    values = [0, 0.001234, 0.5, -0.125, 9.996, 12.25, 999.7, 1244.5, 36_449, 2.5e-9, 1.92e15]
    assert page.run("return arguments[0].map(number)", values) == list(map(number, values))


def test_the_pages_charts_lose_no_digit_to_their_packing(page, hostile):
    page.open(hostile)
    wanted = [charts_of(place) for place in facts_for(awkward)["places"].values()]
    found = page.run("""
        const script = document.createElement("script"); // Firefox's driver sees no constants
        script.textContent = "window.found = JSON.stringify(FACTS.places.map((at) => at.charts))";
        document.body.append(script);
        return window.found;
    """)
    assert json.loads(found) == wanted


def test_on_a_phone_the_answer_is_on_the_first_screen_and_tables_keep_their_names(page, report):
    page.open(report, "place=KEN", PHONE)
    assert page.one(".years").rect["y"] < PHONE[1] - 100
    source = f"Data: {facts_for(countries)['source']}. Forecast: co2cast."
    assert source in " ".join(page.texts(".hero svg text"))
    page.open(report, "page=all", PHONE)
    box = page.one("[data-page=all] .scroll")
    assert page.run("arguments[0].scrollLeft = 999; return arguments[0].scrollLeft", box) > 100
    assert 0 <= page.one("#all tbody th").rect["x"] < 30


def test_every_view_fits_and_is_accessible(page, report, hostile, write):
    """Only the rules on layout can differ on a phone or in another browser, so only they rerun."""
    axe = (files("axe_core_python") / "axe.min.js").read_text(encoding="utf-8")
    check = """
        const [views, rules, done] = arguments, faults = [];
        (async () => {
          for (const view of views) {
            history.replaceState(null, "", `#${new URLSearchParams(view)}`);
            show();
            if (document.documentElement.scrollWidth > innerWidth) faults.push([view, "too wide"]);
            const { violations } = await axe.run({ resultTypes: ["violations"], ...rules });
            faults.push(...violations.map(({ id, nodes }) => [view, id, nodes[0].html]));
          }
        })().then(() => done(faults), (error) => done(String(error)));
    """
    on_layout = {"runOnly": ["scrollable-region-focusable"]}
    cases = [(report, "CHN", VIEWS[:4] + VIEWS[7:]), (hostile, HOSTILE[-1], VIEWS[:4])]
    cases += [(write(what_ifs), "POL", ["place"]), (write(world), "", VIEWS[4:7])]
    page.browser.set_script_timeout(300)
    for each, place, names in cases:
        page.open(each)
        page.run(f"{axe}; window.axe ??= axe")
        views = [{"page": name, "place": place} for name in names]
        rules = {} if page.browser.name.startswith("chrom") else on_layout
        assert page.browser.execute_async_script(check, views, rules) == []
        page.resize(PHONE)
        assert page.browser.execute_async_script(check, views, on_layout) == []


def test_print_is_short_strands_no_heading_and_leaves_a_table_open(page, report, tmp_path):
    page.open(report, "place=European+Union")
    headings = page.texts("[data-page=place] h3")
    (path := tmp_path / "page.pdf").write_bytes(b64decode(page.browser.print_page()))
    sheets = [sheet.extract_text().strip() for sheet in PdfReader(path).pages]
    assert len(sheets) <= 4
    for cell in page.texts("#details td")[:12]:
        assert "".join(cell.split()) in "".join("".join(sheets).split())
    assert not [text for text in sheets for heading in headings if text.endswith(heading)]

    page.press("Table")
    page.one("#details summary").click()
    page.run("['beforeprint', 'afterprint'].forEach((name) => dispatchEvent(new Event(name)))")
    page.resize(PHONE)
    page.wait(lambda: int(page.one(".hero svg").get_dom_attribute("width")) < PHONE[0])
    assert page.one(".hero table").is_displayed()
    assert not page.one("#details details").get_property("open")
