import shutil

import pytest

from pipelines.cli import run
from tests.display.samples import data_of
from tests.linking.handmade import link, write_archive

DOCUMENTS = {
    "a": "{Ann Lee|person|0} sang , and {she||0} left .",
    "b": "{Bo Quill|person|0} ran , {he||0} fell , {he||0} rose and {he||0} left .",
    "c": "{Ann Lee|person|0} said that {she||0} liked {her||0} work at {Acme Ltd|organization} .",
}


@pytest.fixture
def show(tmp_path, capsys):
    link([write_archive(tmp_path / "archive", DOCUMENTS)], tmp_path / "linked")

    def show(*arguments, folder="linked", status=0):
        page = ["--html", str(tmp_path / "page.html")]
        assert run(["show", str(tmp_path / folder), *page, *arguments]) == status
        return capsys.readouterr().err

    return show


def test_an_entity_leads_to_its_passages_in_each_document(show, visit, tmp_path):
    show()
    visitor = visit()
    visitor.open(tmp_path / "page.html")
    assert visitor.texts("#list .name") == ["Ann Lee", "Bo Quill", "Acme Ltd"]
    visitor.use("#list .entry", "5 mentions in 2 documents")
    assert visitor.texts("#list .group") == ["a", "c"]
    visitor.use("#next", times=2)
    assert (visitor.text("#document"), visitor.text("#count")) == ("c", "passage 3 of 5")
    visitor.use("#list .link", "All entities")
    visitor.select("#type", "organization")
    assert visitor.texts("#list .name") == ["Acme Ltd"]
    visitor.use("#list .entry")
    assert visitor.highlighted("chosen") == ["Acme Ltd"] and not visitor.texts(".lit")


def test_a_name_chooses_the_documents_that_mention_it_most(show, tmp_path):
    assert "Of 2 documents that mention 'lee'" in show("--entity", "lee", "--limit", "1")
    assert [each["id"] for each in data_of(tmp_path / "page.html")["documents"]] == ["c"]
    show("--entity", "acme")
    names = [each["name"] for each in data_of(tmp_path / "page.html")["entities"]]
    assert names == ["Acme Ltd", "Ann Lee"]


def test_what_cannot_be_shown_is_named(show, tmp_path):
    assert "no entity called 'Cy'" in show("--entity", "Cy", status=1)
    assert "no output of `corefbeam link`" in show("--entity", "Lee", folder="archive", status=1)
    shutil.rmtree(tmp_path / "archive")
    assert "Put the archive back" in show(status=1)
    assert not (tmp_path / "page.html").exists()
