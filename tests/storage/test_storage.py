import errno
import fcntl
import os
import threading
import zipfile
from contextlib import suppress

import pytest

from coref_transforms.formats.inputs import find_inputs
from coref_transforms.storage import (
    Folder,
    Place,
    Unreadable,
    locked,
    locking,
    name_of,
    open_input,
    retries,
    without_secrets,
)
from schemas.errors import CorefbeamError
from tests.storage.servers import CUT, web_server


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0)


def content(url):
    with open_input(url) as file:
        return file.read()


def test_a_large_download_without_ranges_outlasts_passing_faults():
    with web_server(os.urandom(6_000_000)) as server:
        server.faults = [503, 429, CUT, 500]
        assert content(f"{server.url}/a?sig=x%2Fy%3D") == server.body
        assert server.requests == ["/a?sig=x%2Fy%3D"] * 5


@pytest.mark.parametrize(("status", "requests"), [(503, 5), (429, 5), (403, 1), (404, 1)])
def test_a_lasting_fault_is_told_without_the_secret(status, requests):
    with web_server(b"") as server, pytest.raises(Unreadable) as caught:
        server.status = status
        content(f"{server.url}/a.txt?signature=SECRET")
    assert f"{server.url}/a.txt: " in str(caught.value) and "SECRET" not in str(caught.value)
    assert len(server.requests) == requests


def test_a_fault_that_a_parser_swallows_is_raised_all_the_same():
    with web_server(bytes(1_000_000)) as server:
        server.faults, server.status = [CUT], 403
        with pytest.raises(Unreadable), open_input(server.url) as file, suppress(Exception):
            file.read()


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://h.invalid/a.txt?X-Amz-Signature=S&b=S#S", "https://h.invalid/a.txt"),
        ("https://TOKEN@h.invalid/a.txt", "https://h.invalid/a.txt"),
        ("ftp://ann:S@S@h.invalid:21/a", "ftp://ann@h.invalid:21/a"),
        ("zip://a::https://h.invalid/a.zip?S", "zip://a::https://h.invalid/a.zip"),
        ("abfs://box@account.invalid/a?sig=S", "abfs://box@account.invalid/a"),
        ("s3://bucket/why?.txt", "s3://bucket/why?.txt"),
        ("/data/why?a=b", "/data/why?a=b"),
    ],
)
def test_names_hold_no_secrets(url, name):
    assert name_of(url) == name
    assert without_secrets(f"cannot read '{url}': 503") == f"cannot read '{name}': 503"


def test_a_url_keeps_its_host():
    place = Place("webhdfs://127.0.0.1:9870/texts")  # nothing connects
    assert place.url_of("/texts/a.txt") == "webhdfs://127.0.0.1:9870/texts/a.txt"


@pytest.mark.parametrize("inner", ["", "texts", "texts/*.txt", "**/a.txt", "texts/a.txt"])
def test_a_member_of_a_zip_url_keeps_its_archive(tmp_path, inner):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("texts/a.txt", "Hi.")
    (file,) = find_inputs([f"zip://{inner}::{tmp_path}/a.zip"])
    assert file.url == f"zip://texts/a.txt::{tmp_path}/a.zip" and content(file.url) == b"Hi."


def test_an_ftp_folder_keeps_its_password_and_shows_none(tmp_path):
    from pyftpdlib.authorizers import DummyAuthorizer
    from pyftpdlib.handlers import FTPHandler
    from pyftpdlib.servers import FTPServer

    class Handler(FTPHandler):
        authorizer = DummyAuthorizer()

    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("Hi.")
    Handler.authorizer.add_user("ann", "SECRET", str(tmp_path), perm="elradfmw")
    server, stop = FTPServer(("127.0.0.1", 0), Handler), threading.Event()

    def serve():
        while not stop.is_set():
            server.serve_forever(timeout=0.02, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    try:
        root = f"ftp://ann:SECRET@127.0.0.1:{server.address[1]}"
        (file,) = find_inputs([f"{root}/in"])
        assert content(file.url) == b"Hi." and file.name == "a.txt"
        assert file.source == f"{root}/in/a.txt".replace(":SECRET", "")
        Folder(f"{root}/out").write("deep/b", b"b")
        assert Folder(f"{root}/out").sizes("deep") == {"deep/b": 1}
        assert Folder(f"{root}/out").read("none") is None
    finally:
        stop.set()
        thread.join()


def test_a_write_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left")

    folder = Folder(tmp_path)
    folder.write("a", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(CorefbeamError, match="cannot write .*No space left"):
        folder.write("a", b"new")
    assert folder.sizes("") == {"/a": 3} and folder.read("a") == b"old"


def test_an_object_store_is_called_many_times_at_once(tmp_path, monkeypatch):
    folder, all_there = Folder(tmp_path), threading.Barrier(8, timeout=60)
    monkeypatch.setattr(type(folder.filesystem), "async_impl", True)
    assert sorted(folder.each(lambda _: all_there.wait(), range(8))) == list(range(8))


def assert_shuts_out(folder):
    with locked(folder, "lock"), pytest.raises(CorefbeamError, match="another run"):  # noqa: SIM117
        with locked(folder, "lock"):
            pass


def test_a_file_system_without_locks_gets_a_lease(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    assert_shuts_out(Folder(tmp_path))
    monkeypatch.setattr(fcntl, "flock", refuse)
    monkeypatch.setattr(locking, "_RENEWAL_SECONDS", 0.05)
    assert_shuts_out(Folder(tmp_path))


def test_a_lease_shuts_out_a_second_run_until_its_holder_falls_silent(tmp_path, monkeypatch):
    folder = Folder(f"memory://{tmp_path}")
    monkeypatch.setattr(locking, "_RENEWAL_SECONDS", 0.05)
    assert_shuts_out(folder)
    monkeypatch.setattr(locking, "_LEASE_SECONDS", 0.1)
    folder.write("lock", silent := b'{"host": "elsewhere.invalid", "pid": 1}')
    with locked(folder, "lock"):
        assert folder.read("lock") != silent
