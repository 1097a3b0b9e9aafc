"""Ids that last, and the user's aliases."""

import pytest

from coref_transforms.linking.directory import directory_of
from coref_transforms.linking.job import LinkFolder
from schemas.errors import CorefbeamError
from tests.linking.handmade import link, write_archive

MARA = "Then {Mara Voskuil|person|0} joined {Quillfeather|organization} , {she||0} said ."
BUSHES = (
    "Then {George W. Bush|person} spoke .",
    "Then {Jeb Bush|person} spoke . Later {Bush|person} left .",
    "Then {Jeb Bush|person} left .",
)


def test_an_entity_keeps_its_id_though_it_gains_a_fuller_name(linked):
    short = "Then {Voskuil|person} left {Quillfeather|organization} in {Pellwick|place} ."
    before = linked(short)
    after = linked(short, *[MARA.replace("said", "said in {Pellwick|place}")] * 3)
    assert after.of(0, "Voskuil").name == "Mara Voskuil"
    assert after.entities.keys() == before.entities.keys()


def test_a_new_namesake_does_not_take_the_id(linked):
    chemist = "The chemist {Mara Voskuil|person} wrote ."
    before = linked(chemist)
    after = linked(chemist, *["The striker {Mara Voskuil|person} scored ."] * 5)
    assert after.of(0, "Mara Voskuil").id == before.of(0, "Mara Voskuil").id
    assert after.of(1, "Mara Voskuil").id not in before.entities


def test_an_id_outlasts_the_documents_that_it_was_given_for(linked):
    before = linked(MARA)
    after = linked("The chemist {Mara Voskuil|person} saw {Pellwick|place} .")
    assert after.of(0, "Mara Voskuil").id == before.of(0, "Mara Voskuil").id


def test_ids_can_come_from_another_folder_or_be_given_up(tmp_path):
    first = write_archive(tmp_path / "first", {"a": MARA})
    second = write_archive(tmp_path / "second", {"b": MARA, "c": BUSHES[0]})
    before = link([first], tmp_path / "old")
    kept = link([first, second], tmp_path / "new", earlier=tmp_path / "old")
    assert before.entities.keys() < kept.entities.keys()
    afresh = link([first, second], tmp_path / "new", overwrite=True)
    assert afresh == link([first, second], tmp_path / "other") != kept


def test_lost_ids_are_an_error_and_cost_no_result(linked, tmp_path):
    linked(MARA)
    (tmp_path / "linked" / LinkFolder(tmp_path / "linked").ids().names()[0]).write_bytes(b"x")
    directory_of.cache_clear()
    with pytest.raises(CorefbeamError, match="is damaged.*--overwrite"):
        linked(MARA)
    assert (tmp_path / "linked" / "report.json").exists()
    assert linked(MARA, overwrite=True).named("Mara Voskuil")


def test_aliases_join_any_names_and_bring_an_id_and_a_name(linked):
    aliases = [
        {"name": "M. Thistle-Voskuil", "aliases": ["Mara Voskuil", "Skipper Bee"], "id": "Q7"}
    ]
    result = linked(MARA, "Then {Skipper Bee|animal} flew .", aliases=aliases)
    mara = result.of(0, "she")
    assert mara is result.of(1, "Skipper Bee")
    assert (mara.id, mara.name, mara.documents) == ("Q7", "M. Thistle-Voskuil", 2)


def test_aliases_keep_apart_what_would_be_joined(linked):
    both = "Then {Thistle Motors|organization|0} grew . Later {Thistle|organization|0} shrank ."
    assert len(linked(both).entities) == 1
    result = linked(both, aliases={"Thistle Motors": [], "Thistle": []})
    assert sorted(entity.name for entity in result.entities.values()) == [
        "Thistle",
        "Thistle Motors",
    ]


def test_a_listed_surname_does_not_bring_along_another_who_bears_it(linked):
    result = linked(*BUSHES, aliases={"George W. Bush": ["Bush"]})
    assert result.of(1, "Bush") is result.of(0, "George W. Bush")
    assert result.of(1, "Jeb Bush") is result.of(2, "Jeb Bush") is not result.of(1, "Bush")


def test_unlisted_spellings_follow_a_listed_name(linked):
    text = "Then {Mara J. Voskuil|person} spoke . Later {Voskuil|person} left ."
    result = linked(MARA, text, aliases=[{"name": "Mara Voskuil", "id": "Q7"}])
    assert result.of(1, "Voskuil").id == "Q7"


def test_the_users_id_replaces_an_earlier_one_and_the_others_stay(linked):
    before = linked(MARA)
    after = linked(MARA, aliases=[{"name": "Mara Voskuil", "id": "Q7"}])
    assert after.entities.keys() == {"Q7", before.of(0, "Quillfeather").id}
