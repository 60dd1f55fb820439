"""Every relative link, anchor and picture in the manual resolves, and every page can be reached from the README."""

import re
import subprocess
import sys
import unittest
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from samples import manual_pages  # noqa: E402

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}


class Page(HTMLParser):
    """The links and anchors of a page, as GitHub's own Markdown parser renders it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.links: list[str] = []
        self.anchors: set[str] = set()
        self.text_since_heading = ""
        self.feed(subprocess.run(["cmark-gfm", "--extension", "table", path], capture_output=True, text=True, check=True).stdout)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links += [value for name, value in attrs if name in ("href", "src") and value]
        if tag in HEADINGS:
            self.text_since_heading = ""

    def handle_data(self, data: str) -> None:
        self.text_since_heading += data

    def handle_endtag(self, tag: str) -> None:
        if tag not in HEADINGS:
            return
        # GitHub drops a heading's punctuation, and numbers the repeats of one.
        name = re.sub(r"[^\w -]", "", self.text_since_heading.lower()).replace(" ", "-")
        anchor = name
        repeats = 0
        while anchor in self.anchors:
            repeats += 1
            anchor = f"{name}-{repeats}"
        self.anchors.add(anchor)

    def targets(self) -> list[tuple[Path, str]]:
        """The file and the anchor of each relative link."""
        urls = [url for url in map(urlsplit, self.links) if not url.scheme]
        return [((self.path.parent / unquote(url.path or self.path.name)).resolve(), url.fragment) for url in urls]


@cache
def page_at(path: Path) -> Page:
    return Page(path)


class Links(unittest.TestCase):
    def test_each_resolves(self) -> None:
        for path in manual_pages():
            for target, anchor in page_at(path).targets():
                with self.subTest(f"{path.relative_to(ROOT)} links to {target.name}#{anchor}"):
                    self.assertTrue(target.exists(), "There is no such file.")
                    if anchor:
                        self.assertIn(anchor, page_at(target).anchors)

    def test_the_readme_lists_every_page(self) -> None:
        readme, *others = manual_pages()
        listed = {target for target, _ in page_at(readme).targets()}
        self.assertEqual([page for page in others if page not in listed], [])

    def test_every_picture_is_shown(self) -> None:
        shown = {target for path in manual_pages() for target, _ in page_at(path).targets()}
        self.assertEqual([picture for picture in (ROOT / "docs/images").iterdir() if picture not in shown], [])


if __name__ == "__main__":
    unittest.main()
