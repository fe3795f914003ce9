"""The real book, built from the stored lessons and read with the network off."""

import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from course_utils.commands import CommandError
from course_utils.commands.book import build_book

pytestmark = pytest.mark.needs("chromium")

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    output = tmp_path_factory.mktemp("book")
    build_book(ROOT, output, "chromium")
    return output


@pytest.fixture(scope="module")
def browser(book):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@pytest.mark.parametrize(
    ("text", "message"),
    [("[Next](missing.ipynb)", "Sphinx"), (r"$\nosuch$", r"Undefined.*nosuch")],
)
def test_a_broken_link_or_formula_stops_the_build(tmp_path, write_notebook, text, message):
    for folder in ("book", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write_notebook(tmp_path / "notebooks" / "00.ipynb", new_markdown_cell(f"# Title\n\n{text}"))
    (tmp_path / "notebooks" / "formulas.md").write_text("# Formulas")
    with pytest.raises(CommandError, match=message):
        build_book(tmp_path, tmp_path / "output", "chromium")


def test_every_link_inside_the_site_leads_somewhere_and_nothing_loads_from_outside(book):
    files = [path for path in (book / "site").rglob("*.html") if "_static" not in path.parts]
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in files}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    assert len(pages) > len(LESSONS)
    broken = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme or url.netloc:
                sound = tag.name == "a" or url.scheme == "data"
            else:
                sound = target.is_file() and unquote(url.fragment) in {"", *anchors.get(target, ())}
            if not sound:
                broken.append((path.name, url.geturl()))
    assert not broken


@each_lesson
def test_a_chapter_shows_its_maths_and_every_picture(book, page, lesson):
    page.goto((book / "site" / "notebooks" / f"{lesson.stem}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    assert page.locator(".math:not(:has(svg))").all_inner_texts() == []
    assert page.locator(".cell_output", has_text="not tried yet").count() == 0

    cells = nbformat.read(lesson, as_version=4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    pictures = page.locator(".cell_output img")
    stored = [data.get("text/html", "").count("<img") or "image/png" in data for data in outputs]
    assert pictures.count() == sum(stored)
    assert pictures.evaluate_all("all => all.every(image => image.naturalWidth && image.alt)")
    explorers = page.locator(".tag_explorer:has(img)").count()
    assert explorers == sum("explorer" in cell.metadata.get("tags", []) for cell in cells)


def test_search_finds_a_lesson(book, page):
    page.goto((book / "site" / "search.html").as_uri() + "?q=bootstrap")
    page.wait_for_selector("#search-results a[href*='05_bootstrap_forests']")


@pytest.fixture(scope="module")
def printed(book):
    """The PDF's text without its spaces, read inside the margins to leave out page numbers."""
    area = ["-x", "0", "-y", "0", "-W", "555", "-H", "790"]
    command = ["pdftotext", "-raw", *area, book / "tree-course.pdf", "-"]
    return "".join(subprocess.check_output(command, encoding="utf-8").split())


@pytest.mark.needs("pdftotext")
@each_lesson
def test_the_pdf_clips_no_line_of_code(printed, lesson):
    cells = nbformat.read(lesson, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code").splitlines()
    assert [line for line in code if line.isascii() and "".join(line.split()) not in printed] == []


@each_lesson
def test_the_pdfs_contents_give_the_page_on_which_a_lesson_starts(book, lesson):
    heading = nbformat.read(lesson, as_version=4).cells[0].source.splitlines()[0]
    number = re.match(r"# (\d+\.) ", heading)[1]
    pages = PdfReader(book / "tree-course.pdf").pages
    [entry] = [line for line in pages[0].extract_text().splitlines() if line.startswith(number)]
    page = int(entry.split()[-1])
    assert pages[page - 1].extract_text().startswith(f"{page}\n{number}")
