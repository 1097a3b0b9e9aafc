"""Save the tests' story again with real writers.

It needs pandoc, LibreOffice, Chromium, qpdf, Poppler and the hyphen-en-us dictionary.
"""

from __future__ import annotations

import html
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "tests/fixtures/documents"

# Small pages with two justified, hyphenated columns, a running head and a page number.
COLUMNS = """<?xml version="1.0" encoding="UTF-8"?>
<office:document office:mimetype="application/vnd.oasis.opendocument.text" office:version="1.3"
 xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0">
<office:styles><style:style style:name="Body" style:family="paragraph">
 <style:paragraph-properties fo:text-align="justify" fo:text-indent="5mm"/>
 <style:text-properties fo:language="en" fo:country="US" fo:hyphenate="true" fo:font-size="10pt"/>
</style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="Small">
 <style:page-layout-properties fo:page-width="12cm" fo:page-height="9cm" fo:margin="8mm">
  <style:columns fo:column-count="2" fo:column-gap="6mm"/></style:page-layout-properties>
 <style:header-style><style:header-footer-properties fo:margin-bottom="4mm"/></style:header-style>
 <style:footer-style><style:header-footer-properties fo:margin-top="4mm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Small">
 <style:header><text:p>Tales of the Coast</text:p></style:header>
 <style:footer><text:p><text:page-number text:select-page="current"/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{}</office:text></office:body></office:document>
"""
PAGE = """<!doctype html><meta charset="utf-8"><title>Gull Point</title>
<style>@page {{ size: 14cm 10cm; margin: 18mm }} body {{ font-size: 11pt }}</style>{}"""
CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update"
).split()


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def write_documents(text: str, folder: Path) -> None:
    """The text as story.md, .html, .docx and .epub, and as PDFs from two programs."""
    paragraphs = [html.escape(each) for each in text.strip().split("\n\n")]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        page, columns = work / "page.html", work / "columns.fodt"
        page.write_text(PAGE.format("".join(f"<p>{each}</p>" for each in paragraphs)), "utf-8")
        body = "".join(f'<text:p text:style-name="Body">{each}</text:p>' for each in paragraphs)
        columns.write_text(COLUMNS.format(body), "utf-8")
        plain = work / "plain.html"
        plain.write_text("".join(f"<p>{each}</p>" for each in paragraphs), "utf-8")

        run("pandoc", plain, "-t", "gfm", "-o", folder / "story.md")
        run("pandoc", plain, "-o", folder / "story.docx")
        run("pandoc", plain, "-o", folder / "story.epub")
        run("pandoc", plain, "-s", "-M", "pagetitle=Gull Point", "-o", folder / "story.html")
        office = ("soffice", f"-env:UserInstallation={(work / 'office').as_uri()}", "--headless")
        run(*office, "--convert-to", "pdf", "--outdir", folder, folder / "story.docx", columns)
        run(*office, "--convert-to", "docx", "--outdir", folder, columns)
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        printing = f"--user-data-dir={work / 'browser'}", f"--print-to-pdf={folder / 'printed.pdf'}"
        run(*CHROMIUM, *as_root, *printing, page)


def write_unreadable(folder: Path) -> None:
    from PIL import Image

    run("qpdf", "--encrypt", "a", "b", "256", "--", folder / "story.pdf", folder / "encrypted.pdf")
    with tempfile.TemporaryDirectory() as work:
        run("pdftoppm", "-mono", "-singlefile", "-r", "50", folder / "story.pdf", f"{work}/scan")
        Image.open(f"{work}/scan.pbm").save(folder / "scan.pdf")


if __name__ == "__main__":
    if missing := [name for name in ("pandoc", "soffice", "chromium") if not shutil.which(name)]:
        raise SystemExit(f"install {', '.join(missing)} first")
    write_documents((FOLDER / "story.txt").read_text("utf-8"), FOLDER)
    write_unreadable(FOLDER)
