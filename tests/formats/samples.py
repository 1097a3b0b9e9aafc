"""One story in every format, from the real writers of scripts/make_document_fixtures.py."""

import io
import tarfile
import zipfile
from email.generator import BytesGenerator
from email.message import EmailMessage

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.commands import FIXTURES

DOCUMENTS = FIXTURES / "documents"
STORY = (DOCUMENTS / "story.txt").read_text(encoding="utf-8").strip()


def fixture(name):
    return (DOCUMENTS / name).read_bytes()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return str(folder)


def mail(body, sender="Ruth Adler <ruth@example.org>", **options):
    message = EmailMessage()
    message["From"], message["To"] = sender, "Zoë Hart <zoe@example.org>, tom@example.org"
    message["Subject"], message["Date"] = "Gull Point — news", "Tue, 12 Mar 2024 09:30:00 +0100"
    message.set_content(body, **options)
    return message


def mbox(*messages):
    file = io.BytesIO()
    for message in messages:
        BytesGenerator(file, mangle_from_=True).flatten(message, unixfrom=True)
        file.write(b"\n")
    return file.getvalue()


def zip_of(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tar_of(files, compression=""):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return file.getvalue()


def warc(*pages, gzip=False):
    """A page is its content type, its content and perhaps its status. Without a type, it is WET."""
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=gzip)
    writer.write_record(writer.create_warcinfo_record("crawl", {"software": "warcio"}))
    for number, (kind, content, *status) in enumerate(pages):
        own = {"warc_content_type": "text/plain"}
        if kind:
            line = status[0] if status else "200 OK"
            own = {"http_headers": StatusAndHeaders(line, [("Content-Type", kind)], "HTTP/1.1")}
        url, data = f"https://example.org/{number}", as_bytes(content)
        role = "response" if kind else "conversion"
        writer.write_record(
            writer.create_warc_record(url, role, io.BytesIO(data), len(data), **own)
        )
    return file.getvalue()


def story_files():
    names = "story.txt story.md story.html story.docx story.epub story.pdf".split()
    files = {name: fixture(name) for name in (*names, "columns.docx", "columns.pdf", "printed.pdf")}
    return files | {
        "story.eml": mail(STORY, cte="quoted-printable").as_bytes(),
        "story.mbox": mbox(mail(STORY, cte="base64")),
        "story.zip": zip_of({"deep/story.docx": files["story.docx"]}),
        "story.tar.gz": tar_of({"deep/story.pdf": files["story.pdf"]}, "gz"),
        "story.warc.gz": warc(("text/html", files["story.html"]), gzip=True),
        "story.wet": warc((None, STORY.replace("\n\n", "\n"))),
    }
