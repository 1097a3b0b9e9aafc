import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.names import Entity, read_aliases
from schemas.errors import CorefbeamError

WANTED = [Entity("Acme, Inc.", ("Acme", "the firm")), Entity("Zoë Ward", ("Zo",))]
FILES = {
    "plain.csv": '"Acme, Inc.",Acme,the firm\nZoë Ward,Zo,\n',
    "excel.csv": '\ufeffName;Aliases\r\nAcme, Inc.;"Acme; the firm"\r\n;\r\nZoë Ward;Zo\r\n',
    "long.csv": 'alias,name\nAcme,"Acme, Inc."\nZo,Zoë Ward\nthe firm,"Acme, Inc."',
    "titled.csv": 'Our list\n\nname,notes,aliases\n"Acme, Inc.",big,Acme|the firm\nZoë Ward,,Zo',
    "tabs.tsv": "Acme, Inc.\tAcme\tthe firm\nZoë Ward\tZo\n",
    "object.json": json.dumps({each.name: each.aliases for each in WANTED}),
    "records.json": json.dumps([each._asdict() for each in WANTED], indent=1),
    "lists.json": json.dumps([[each.name, *each.aliases] for each in WANTED]),
}


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_entities(tmp_path, name):
    assert read_aliases(saved(tmp_path, name, FILES[name])).entities == WANTED


def test_python_values_equal_a_file_and_survive_pickling(tmp_path):
    aliases = read_aliases({each.name: each.aliases for each in WANTED})
    assert aliases.find("ACME INC") == aliases.find("The Firm") == WANTED[0]
    assert aliases.find("Ward") is None
    from_file = read_aliases(saved(tmp_path, "a.csv", FILES["plain.csv"]))
    assert pickle.loads(pickle.dumps(aliases)) == from_file


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "Ann Lee,Lee\n\nBo Lee,lee\n", r"a.csv, line 3: .*'lee'.*line 1 gives it"),
        ("a.csv", "Ann Lee,Nan\nNan,Nancy\n", "line 2: the name 'Nan'"),
        ("a.json", '{\n"Ann": ["A"],\n"Bo": ["B",\n"A"]}', "a.json, line 3: .* line 2"),
        ("a.csv", "name,id\nAnn,1\nBo,1\n", "line 3: the id '1'"),
        ("a.csv", "name,id\nAnn,1\nAnn,2\n", "line 3: 'Ann' has the id '2'"),
        ("a.csv", "name,alias\n,Nan\n", "line 2: .* no letter"),
        ("a.csv", 'Ann,Nan\n"Bo,B\nCy,C\n', "line 2: .* quotation mark"),
        ("a.csv", "Lee, Ann;Nan\n", "commas or semicolons"),
        ("a.csv", "Ann\nZoë".encode("latin-1"), "line 2: it is not UTF-8"),
        ("a.csv", "\n", "lists no name"),
        ("a.json", '{"Ann": [1]}', "line 1: expected a name"),
        ("a.json", '{"Ann": ', "not valid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, name, content, message):
    with pytest.raises(CorefbeamError, match=message):
        read_aliases(saved(tmp_path, name, content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CorefbeamError, match=r"gone\.csv: the aliases cannot be read"):
        read_aliases(tmp_path / "gone.csv")


@given(st.lists(st.sampled_from([*'Ab ,;|\t\n"[]{}:1', "name", "id", "aliases"]), max_size=25))
def test_any_file_is_refused_or_gives_each_name_one_entity(tmp_path_factory, pieces):
    try:
        aliases = read_aliases(saved(tmp_path_factory.getbasetemp(), "any", "".join(pieces)))
    except CorefbeamError:
        return
    for entity in aliases.entities:
        assert {aliases.find(name) for name in (entity.name, *entity.aliases)} == {entity}
