"""What holds for any corpus, however noisy its types and chains."""

import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.linking import joining, planning
from coref_transforms.linking.spellings import as_person, as_thing, fitting_names, shortenings
from coref_transforms.linking.tally import Tally
from tests.linking.handmade import annotation, link, write_archive

NAMES = (
    "Mara Voskuil,Ms Voskuil,Voskuil,Mara,Tom Voskuil,Thomas J. Voskuil,Thistle,Thistle Motors,"
    "Thistle Inc.,Tom Thistle,TM,US,US Navy,Navy,Paris,Texas,Bank of Texas,Acme CEO Tom Thistle"
).split(",")
WORDS = "the striker chemist bank , . ( ) born 1950 election goals of 🐈".split()
CHAINS = st.sampled_from(["", "0", "1"])
PIECES = st.one_of(
    st.builds(
        "{{{}|{}|{}}} met".format,
        st.sampled_from(NAMES),
        st.sampled_from(["person", "organization", "place", "object"]),
        CHAINS,
    ),
    st.builds("{{{}||{}}}".format, st.sampled_from(["he", "she", "it"]), CHAINS),
    st.sampled_from(WORDS),
)
CORPORA = st.lists(st.lists(PIECES, max_size=14).map(" ".join), min_size=2, max_size=8)
NAME_WORDS = "Mr King Jr of the for & - . US Secretary Air Force Inc de 7 K380 Ann É ß ’s".split()


@settings(max_examples=20)
@given(CORPORA, st.randoms(use_true_random=True))
def test_the_result_is_consistent_and_depends_on_no_order_or_division(texts, random):
    documents = {str(number): text for number, text in enumerate(texts)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = link([write_archive(folder / "a", documents)], folder / "one")
        shuffled = dict(random.sample(list(documents.items()), len(documents)))
        with mock.patch.multiple(planning, _TASK_TOKENS=1, _BUCKET_TOKENS=30):
            assert link([write_archive(folder / "b", shuffled, 2)], folder / "other") == result

    for mention in result.mentions:
        text = annotation("", documents[mention.document]).text
        assert text[mention.start : mention.end] == mention.text and 0 < mention.confidence <= 1
    assert len({(m.document, m.start, m.end) for m in result.mentions}) == len(result.mentions)
    assert Counter(m.entity for m in result.mentions) == {
        id: entity.mentions for id, entity in result.entities.items()
    }
    assert Counter(entity for entity, _ in {(m.entity, m.document) for m in result.mentions}) == {
        id: entity.documents for id, entity in result.entities.items()
    }


@settings(max_examples=25)
@given(CORPORA, CORPORA)
def test_an_entity_that_is_neither_divided_nor_merged_keeps_its_id(old, new):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        first = write_archive(folder / "a", old)
        second = write_archive(folder / "b", {f"new {n}": text for n, text in enumerate(new)})
        before = link([first], folder / "out")
        after = link([first, second], folder / "out")
    later = {(m.document, m.start, m.end): m.entity for m in after.mentions}
    moves = {(m.entity, later[m.document, m.start, m.end]) for m in before.mentions}
    sources, targets = Counter(a for a, _ in moves), Counter(b for _, b in moves)
    assert all(a == b for a, b in moves if sources[a] == targets[b] == 1)


@given(st.lists(st.sampled_from(NAME_WORDS), min_size=1, max_size=6).map(tuple), st.booleans())
def test_any_words_can_be_read_as_a_name(words, is_adjective):
    if thing := as_thing(words, is_adjective):
        assert thing.key in shortenings(thing.key) and thing.country_tokens < len(words)
    if (person := as_person(words)) and person.key:
        assert person.employer <= person.start < len(words)
        assert fitting_names(person.key, "ann king") == fitting_names("ann king", person.key)


@given(st.lists(st.integers(0, 300), min_size=150, max_size=300), st.integers(0, 150))
@settings(max_examples=20)
def test_tallies_merge_to_the_same_sample_in_any_order(details, cut):
    def tally(some):
        made = Tally()
        for detail in some:
            made.note("key", str(detail))
        return made

    whole = tally(details).sample("key")
    assert tally(details[cut:]).merge(tally(details[:cut])).sample("key") == whole
    assert whole == {detail: details.count(int(detail)) for detail in whole}


def test_a_name_in_every_document_costs_no_more_comparisons_in_more_documents(tmp_path):
    def comparisons(documents):
        texts = [
            f"Then {{Mara Voskuil|person}} met {{Firm{n} Ltd|organization}} ."
            for n in range(documents)
        ]
        archive = write_archive(tmp_path / str(documents), texts)
        with mock.patch.object(joining, "evidence", wraps=joining.evidence) as evidence:
            (mara,) = link([archive], tmp_path / f"out-{documents}").named("Mara Voskuil")
        assert mara.documents == documents
        return evidence.call_count

    assert comparisons(800) <= comparisons(100)
