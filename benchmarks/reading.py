"""What reading each format costs beside annotating it, and memory on files of ten times the size.

Times are processor times, the extracting process's included. It needs pandoc and LibreOffice.
"""

from __future__ import annotations

import gzip
import html
import io
import json
import mailbox
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable
from email.message import EmailMessage
from itertools import cycle, islice
from pathlib import Path

import pandas
import psutil
from common import COREFBEAM, make_parser, measure, plain_texts, print_table
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from coref_transforms import load
from coref_transforms.formats import format_conll, format_conllu, read_documents
from schemas.document import Document

READ = (
    "import sys; from coref_transforms.formats import read_documents as read; "
    "print(sum(hasattr(each, 'text') for each in read(sys.argv[1])))"
)
MENU = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(300))
PAGE = (
    "<!doctype html><html><title>News</title><script>" + "track(this, 1);" * 4000 + "</script>"
    f"<body><div><ul>{MENU}</ul></div><article>%s</article></body></html>"
)


def notes_of(texts: list[str]) -> list[str]:
    return [" ".join(text.split()[:60]) for text in texts]


def paragraphs(text: str) -> str:
    return "".join(f"<p>{html.escape(each)}</p>" for each in text.split("\n\n"))


def mail(text: str, picture: bytes = b"") -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = "Sender <a@example.org>", "b@example.org"
    message["Subject"], message["Date"] = "News", "Tue, 12 Mar 2024 09:30:00 +0100"
    message.set_content(text)
    if picture:
        message.add_attachment(picture, "image", "png", filename="a.png")
    return message


def write_mbox(path: Path, texts: Iterable[str], picture: bytes = b"") -> None:
    box, made = mailbox.mbox(path), dict[str, bytes]()
    for text in texts:
        box.add(made.get(text) or made.setdefault(text, mail(text, picture).as_bytes()))
    box.close()


def write_tar(path: Path, texts: Iterable[str], picture: bytes = b"") -> None:
    with tarfile.open(path, "w") as archive:
        for number, text in enumerate(texts):
            for extension, data in {"txt": text.encode(), "png": picture}.items():
                if data:
                    entry = tarfile.TarInfo(f"{number}.{extension}")
                    entry.size = len(data)
                    archive.addfile(entry, io.BytesIO(data))


def write_warc(path: Path, texts: Iterable[str], picture: bytes = b"") -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for number, text in enumerate(texts):
            page = (PAGE % paragraphs(text)).encode()
            for kind, data in {"text/html": page, "image/png": picture}.items():
                if data:
                    headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], "HTTP/1.1")
                    where = f"https://example.org/{number}", "response", io.BytesIO(data), len(data)
                    writer.write_record(writer.create_warc_record(*where, http_headers=headers))


def write_formats(root: Path, texts: list[str]) -> None:
    """A folder or file for each format."""

    def run(*command: object) -> None:
        subprocess.run(list(map(str, command)), check=True, capture_output=True)

    for name in ("text", "html", "markdown", "docx", "epub", "pdf", "eml"):
        (root / name).mkdir()
    for number, text in enumerate(texts):
        (root / f"text/{number}.txt").write_text(text, "utf-8")
        (root / f"eml/{number}.eml").write_bytes(mail(text).as_bytes())
        page = root / f"html/{number}.html"
        page.write_text(paragraphs(text), "utf-8")
        for name in ("markdown", "docx", "epub"):
            run("pandoc", page, "-o", root / f"{name}/{number}.{name}")
        page.write_text(PAGE % paragraphs(text), "utf-8")
    with tempfile.TemporaryDirectory() as profile:
        office = "soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"
        run(*office, "--convert-to", "pdf", "--outdir", root / "pdf", *(root / "docx").iterdir())
    for kind in ("zip", "gztar"):
        shutil.make_archive(str(root / "texts"), kind, root / "text")
    write_mbox(root / "texts.mbox", texts)
    write_warc(root / "pages.warc.gz", texts)
    table = pandas.DataFrame({"text": texts})
    table.to_csv(root / "texts.csv")
    table.to_parquet(root / "texts.parquet")
    table.to_json(root / "texts.json")
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    (root / "texts.jsonl.gz").write_bytes(gzip.compress(lines.encode()))


def processor_seconds(work: Callable[[], object], least: float = 0.0) -> float:
    """For one call. Another process's time comes in ticks, so quick work is repeated."""

    def now() -> float:
        children = psutil.Process().children()
        return time.process_time() + sum(sum(each.cpu_times()[:2]) for each in children)

    start, calls = now(), 0
    while not calls or now() - start < least:
        for _ in range(calls or 1):  # ever longer, since asking for the time takes time too
            work()
        calls += calls or 1
    return (now() - start) / calls


def reading_row(place: Path, annotating: Callable[[list[Document]], float]) -> list[object]:
    documents = [each for each in read_documents(str(place)) if isinstance(each, Document)]
    words = sum(len(each.text.split()) for each in documents)
    reading = processor_seconds(lambda: list(read_documents(str(place))), least=0.4)
    return [place.name, words, round(words / reading), 100 * reading / annotating(documents)]


def compare_costs(root: Path, texts: list[str], own: list[Path]) -> None:
    resolver, annotations = load(), []
    resolver.resolve(texts[0])
    seconds = processor_seconds(lambda: annotations.extend(resolver.resolve_many(texts)))
    write_formats(root, texts)
    for name, write in (("texts.conll", format_conll), ("texts.conllu", format_conllu)):
        (root / name).write_text("".join(map(write, annotations)), "utf-8")
    rows = [reading_row(place, lambda _: seconds) for place in sorted(root.iterdir())]
    write_mbox(root / "notes.mbox", notes_of(texts) * 4)
    write_tar(root / "notes.tar", notes_of(texts) * 4)
    write_warc(root / "notes.warc", notes_of(texts) * 4)
    rows += [
        reading_row(place, lambda read: processor_seconds(lambda: [*resolver.resolve_many(read)]))
        for place in [*sorted(root.glob("notes.*")), *own]
    ]
    print_table("Reading", ["Input", "Words", "Words a second", "% of annotating"], rows)


def compare_memory(root: Path, texts: list[str]) -> None:
    """Reading alone gets text throughout. A whole run gets pictures too, to keep it short."""
    picture = b"\x89PNG" + random.Random(0).randbytes(400_000)
    rows = []
    for name, write, usual in (
        ("a.mbox", write_mbox, 1000),
        ("a.tar", write_tar, 1000),
        ("a.warc", write_warc, 150),
    ):
        path = root / name
        for times in (1, 10):
            write(path, islice(cycle(texts), usual * times))
            read = measure([sys.executable, "-c", READ, path])
            assert int(read.output) == usual * times
            row = [name, path.stat().st_size >> 20, round(read.megabytes)]
            path.unlink()
            write(path, islice(cycle(notes_of(texts)), 40 * times), picture)
            output = root / f"{name}-{times}"
            run = measure([*COREFBEAM, "annotate", path, "-o", output, "--workers", 1])
            rows.append([*row, path.stat().st_size >> 20, round(run.megabytes)])
            path.unlink()
    header = ["File", "Of text", "Peak of reading", "With pictures", "Peak of annotate"]
    print_table("Memory, in MB", header, rows)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("own", nargs="*", type=Path, help="files or folders to time as well")
    parser.add_argument("--only", choices=("cost", "memory"))
    arguments = parser.parse_args()
    usual = [text for text in plain_texts(arguments.data) if 300 < len(text.split()) < 2000]
    texts = random.Random(0).sample(usual, 12)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        if arguments.only != "memory":
            compare_costs(Path(first), texts, arguments.own)
        if arguments.only != "cost":
            compare_memory(Path(second), texts)


if __name__ == "__main__":
    main()
