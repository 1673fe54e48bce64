"""The built site, in Chromium, on a phone's screen and on a desktop's."""

import json
import random
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="needs the group `browser`")
pytest.importorskip("myst_nb", reason="needs the group `site`")

from course.teaching.slides.deck import course_decks  # noqa: E402
from helpers.formulas import mathml  # noqa: E402
from helpers.quiz.bank import lesson_questions, question_files  # noqa: E402
from support import lab  # noqa: E402
from support.notebooks import LESSONS, NOTEBOOKS, ROOT, cells, read  # noqa: E402

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(lab.CHROMIUM is None, reason="needs Chromium on the PATH"),
]
PHONE, DESKTOP = 390, 1280
INSPECT = (ROOT / "tests/support/phone.js").read_text(encoding="utf-8")
RECALL = "notebooks/08_precision_and_recall.html"
OWN_DATA = "notebooks/14_your_own_data.html"


@pytest.fixture(scope="module")
def site():
    """It is built only if something has changed since the last build."""
    subprocess.run([sys.executable, ROOT / "docs/build_site.py"], check=True)
    return ROOT / "build/site"


@pytest.fixture(scope="module")
def visit(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, lab.browser_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def visit(path, width):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(f"http://127.0.0.1:{server.server_port}/{path}")
            page.evaluate("async () => { await window.MathJax?.startup?.promise }")
            return page

        yield visit
        server.shutdown()


def test_every_lesson_lab_and_homework_is_there_but_no_solution(site):
    wanted = [*LESSONS, *NOTEBOOKS.glob("labs/*.ipynb"), *NOTEBOOKS.glob("homework/*.ipynb")]
    wanted.append(NOTEBOOKS / "project.ipynb")
    built = {path.relative_to(site) for path in site.glob("notebooks/**/*.html")}
    assert {path.relative_to(ROOT).with_suffix(".html") for path in wanted} <= built
    assert len(list(site.glob("zh/notebooks/**/*.html"))) == len(wanted)
    assert not list(site.rglob("solutions"))


@pytest.mark.parametrize("edition", ["notebooks", "zh/notebooks/zh"])
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_lesson_has_its_deck_its_sliders_and_its_quiz(site, edition, path):
    number, folder = path.name[:2], site / edition
    text = (folder / f"{path.stem}.html").read_text(encoding="utf-8")
    decks = re.findall('class="deck-link"><a href="(.*?)"', text)
    sliders = re.findall('data-slider="(.*?)"', text)
    rounds = [json.loads(each) for each in re.findall("data-questions='(.*?)'", text)]
    assert len(decks) == (number in course_decks())
    calls = [cell.source for cell in cells(read(path), "code") if "explore(" in cell.source]
    assert text.count('class="still-picture"') == len(calls)
    assert len(sliders) >= sum("text=" not in call for call in calls)  # a text box may have none
    counts = [len(lesson_questions(each)) for each in question_files() if each <= number]
    assert {len(each) for each in rounds} == ({counts[-1], sum(counts)} if counts else set())
    for address in decks + sliders + [address for each in rounds for address in each]:
        assert (folder / address).is_file()
    for words in (
        "helpers.quiz",
        "Run the next cell and choose",
        "to take the quiz",
        "即可开始测验",
    ):
        assert words not in text


def test_a_question_has_several_stored_draws_and_none_twice(site):
    paths = list(site.glob("**/_lessons/*/*.json"))
    assert paths
    for path in paths:
        cases = [
            (draw["stem"], frozenset(reply["text"] for reply in draw["replies"]))
            for draw in json.loads(path.read_text(encoding="utf-8"))
        ]
        assert len(set(cases)) == len(cases) > 1, path


@pytest.mark.parametrize(
    ("start", "link", "title"),
    [
        (RECALL, ".deck-link a", "Precision and recall"),
        ("zh/notebooks/zh/08_precision_and_recall.html", ".deck-link a", "召回率"),
        ("README.html", ".bd-docs-nav a[href$='notebooks/project.html']", "The final project"),
        ("zh/README.zh.html", ".bd-docs-nav a[href$='/project.html']", "期末项目"),
        ("README.html", ".bd-docs-nav a[href$='docs/quizzes.html']", "Quizzes"),
        ("README.html", ".bd-docs-nav a[href$='docs/slides.html']", "Slides"),
        ("docs/project.html", "article a[href$='notebooks/project.html']", "The final project"),
    ],
)
def test_a_link_leads_to_its_page(visit, start, link, title):
    page = visit(start, DESKTOP)
    page.locator(link).first.click()
    page.wait_for_url(lambda url: not url.endswith(start))
    playwright.expect(page).to_have_title(re.compile(title))


def fetched(page):
    names = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    return [name for name in names if "/_lessons/" in name]


def test_a_slider_is_fetched_when_asked_and_moves(visit):
    page = visit("notebooks/00_start_here.html", PHONE)
    assert fetched(page) == []
    page.get_by_role("button", name="Use the sliders").click()
    picture = page.locator(".slider img")
    seen = {picture.get_attribute("src")}
    for control in page.locator(".slider input").all():
        for key in ("Home", "End"):
            control.press(key)
            seen.add(picture.get_attribute("src"))
    assert len(seen) >= 4
    playwright.expect(page.locator(".slider output").first).to_have_text("50")
    assert page.locator(".cell:has(.slider) img").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE


def test_what_fails_to_load_can_be_asked_for_again(visit):
    page = visit(RECALL, DESKTOP)
    for name, loaded in [("Use the sliders", ".slider img"), ("This lesson", ".quiz .stem")]:
        page.route("**/_lessons/**", lambda route: route.fulfill(status=404), times=1)
        page.get_by_role("button", name=name).click()
        playwright.expect(page.locator(".failed:visible")).to_contain_text("could not be loaded")
        page.get_by_role("button", name=name).click()
        playwright.expect(page.locator(loaded)).to_be_visible()
        playwright.expect(page.locator(".failed:visible")).to_have_count(0)


def next_draw(page, button):
    """Press a button, and return the stored draw whose question then stands on the page."""
    served = []

    def serve_one(route):
        served.append(random.choice(route.fetch().json()))
        route.fulfill(json=served)

    page.route("**/_lessons/*/*.json", serve_one, times=1)
    button.click()
    playwright.expect(page.locator(".quiz .feedback")).to_be_empty()
    playwright.expect(page.locator(".quiz .question")).to_be_visible()
    return served[0]


@pytest.mark.parametrize(
    ("start", "round_", "score"),
    [
        (RECALL, 0, "5 of 10 right."),
        ("zh/notebooks/zh/08_precision_and_recall.html", 1, "已答 10 题，答对 5 题。"),
    ],
)
def test_a_round_of_the_quiz_is_marked_at_once_on_a_phone(visit, start, round_, score):
    page = visit(start, PHONE)
    assert fetched(page) == []
    button = page.locator(".quiz .start").nth(round_)
    for asked in range(10):
        draw, is_right = next_draw(page, button), asked % 2 == 0
        replies = draw["replies"]
        if draw["tolerance"] is None:
            place = [reply["isRight"] for reply in replies].index(is_right)
            page.locator(".quiz .choices button").nth(place).dblclick()
        else:
            page.locator(".quiz input").fill(str(replies[0]["value"] if is_right else -98765))
            page.locator(".quiz input").press("Enter")
        playwright.expect(page.locator(".quiz .feedback")).to_contain_text("✓" if is_right else "✗")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        button = page.locator(".quiz .next")
    assert len(set(fetched(page))) == 10
    playwright.expect(page.locator(".quiz .score")).to_have_text(score)
    playwright.expect(page.locator(".quiz .steps button:visible")).to_have_count(2)


def test_a_typed_number_is_read_as_in_the_notebook(visit):
    replies = [
        {"value": 0.25, "isRight": True, "feedback": "right"},
        {"value": -0.5, "isRight": False, "feedback": "a slip"},
    ]
    other = {"isRight": False, "feedback": 'not <span class="typed"></span>'}
    draws = [{"stem": "?", "tolerance": 0.01, "replies": replies, "other": other}]
    page = visit(RECALL, DESKTOP)
    page.route("**/_lessons/*/*.json", lambda route: route.fulfill(json=draws), times=8)
    typed, button = page.locator(".quiz input"), page.get_by_role("button", name="This lesson")
    marks = dict.fromkeys(["0.25", "1/4", " 25% ", "０。２５", ".26"], "right")
    for text, feedback in (marks | {"−1/2": "a slip", "0.261": "not 0.261"}).items():
        button.click()
        typed.fill(text)
        typed.press("Enter")
        playwright.expect(page.locator(".quiz .feedback")).to_have_text(feedback)
        button = page.get_by_role("button", name="Next question")
    button.click()
    for text in ("", "a quarter", "1/0", "0,25", "1.2.3"):
        typed.fill(text)
        typed.press("Enter")
        playwright.expect(page.locator(".quiz .unread")).to_be_visible()
    playwright.expect(page.locator(".quiz .score")).to_have_text("5 of 7 right.")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_search_result_quotes_the_words_and_opens_at_them(visit, width):
    page = visit("search.html?q=the+Brier+score", width)
    result = page.locator("ul.search li", has_text="Your own data")
    playwright.expect(result.locator(".context")).to_contain_text("Brier score")
    result.get_by_role("link").click()
    playwright.expect(page.locator("article .highlighted", has_text="Brier")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 800


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("search.html?q=验证", "Glossary"),
        ("zh/search.html?q=验证", "03 · "),
        ("zh/search.html?q=混淆矩阵", "08 · "),
        ("zh/search.html?q=Lasso惩罚", "11 · "),
    ],
)
def test_a_search_finds_chinese(visit, address, page):
    results = visit(address, DESKTOP).locator("ul.search li", has_text=page)
    playwright.expect(results.first).to_be_visible()


@pytest.mark.parametrize(
    ("address", "first"),
    [
        ("search.html?q=learning+curve", "05 · "),
        ("search.html?q=ROC+curves", "09 · "),
        ("search.html?q=F1", "08 · "),
        ("search.html?q=GroupLasso", ".GroupLasso"),
        ("zh/search.html?q=学习曲线", "05 · "),
        ("zh/search.html?q=混淆矩阵", "08 · "),
    ],
)
def test_a_search_leads_with_the_page_on_its_subject_and_shows_no_tex(visit, address, first):
    page = visit(address, PHONE)
    playwright.expect(page.locator(".search-summary")).not_to_be_empty()
    results = page.locator("ul.search li")
    assert first in results.first.get_by_role("link").inner_text()
    playwright.expect(page.locator("ul.search li:not(.kind-object, :has(.context))")).to_have_count(
        0
    )
    playwright.expect(results.locator(".math:not(:has(svg))")).to_have_count(0)
    assert not re.search(r"\\[(\[]", "".join(results.all_inner_texts()))
    assert page.evaluate(INSPECT) == []


@pytest.mark.parametrize("start", ["README.html", "docs/install.html", OWN_DATA])
def test_the_switch_leads_to_the_same_page_in_chinese_and_back(visit, start):
    page = visit(start, DESKTOP)
    page.locator(".other-language").click()
    playwright.expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    page.locator(".other-language", has_text="English").click()
    page.wait_for_url(f"**/{start}")
    assert "/zh/" not in page.url


def test_all_of_every_page_can_be_read_on_a_phone(site, visit):
    paths = [path.relative_to(site) for path in site.rglob("*.html") if path.name != "index.html"]
    pages = [path.as_posix() for path in paths if not any(p.startswith("_") for p in path.parts)]
    assert len(pages) > 2 * len(LESSONS)
    faults = [f"{page}: {each}" for page in pages for each in visit(page, PHONE).evaluate(INSPECT)]
    assert faults == []


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (".math svg { min-width: 500px !important }", "cut off"),
        (".math svg { max-width: 20px !important }", "shrunk"),
        ("article p { white-space: nowrap }", "cut off|beyond the edge"),
        (".scrolls { width: 50px } .scrolls::before { content: none !important }", "no sign"),
    ],
    # xdist reads "::" in an id as another module, so two workers would build the site at once.
    ids=["wide formula", "small formula", "unbroken text", "unmarked scrolling"],
)
def test_that_check_can_fail(visit, style, fault):
    page = visit("notebooks/07_error_analysis.html" if "scrolls" in style else RECALL, PHONE)
    page.add_style_tag(content=style)
    assert re.search(fault, "\n".join(page.evaluate(INSPECT)))


def test_a_quiz_breaks_a_long_formula_and_stacks_a_wide_table(visit):
    words = "".join(f"<td>{word * 6}</td>" for word in ("bias", "noise", "spread"))
    stem = f"<p>{mathml('+'.join(['x^2'] * 40))}</p><table><tr>{words}</tr></table>"
    replies = [{"text": "a", "isRight": True, "feedback": stem}]
    draws = [{"stem": stem, "tolerance": None, "replies": replies}]
    page = visit(RECALL, PHONE)
    page.route("**/_lessons/*/*.json", lambda route: route.fulfill(json=draws))
    faults = page.evaluate(INSPECT)
    page.unroute("**/_lessons/*/*.json")
    assert faults == []


@pytest.mark.parametrize(
    ("start", "name"), [("docs/glossary.html", "Lesson"), ("zh/docs/zh/glossary.html", "课")]
)
def test_a_table_names_its_cells_only_while_it_is_too_wide(visit, start, name):
    page = visit(start, PHONE)
    cell = page.locator("article tbody td:last-child").first
    playwright.expect(cell).to_have_text(f"{name}00")
    page.set_viewport_size({"width": DESKTOP, "height": 800})
    playwright.expect(cell).to_have_text("00")


def test_the_cells_of_a_table_stand_apart(visit):
    parts = visit(OWN_DATA, PHONE).locator("table.dataframe :is(td, th)")
    assert (
        min(parts.evaluate_all("all => all.map(e => parseFloat(getComputedStyle(e).paddingLeft))"))
        > 5
    )


def test_the_drawer_closes_and_shows_the_chosen_section(visit):
    page = visit(OWN_DATA, PHONE)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Decide").click()
    playwright.expect(page.locator("dialog[open]")).to_have_count(0)
    playwright.expect(page.get_by_role("heading", name="Decide")).to_be_in_viewport()
