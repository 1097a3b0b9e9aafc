"""The user's aliases are hard constraints."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms import Resolver, load
from coref_transforms.archive import read_output
from coref_transforms.decoders import DecoderSettings
from coref_transforms.knowledge.user import find_aliases
from coref_transforms.names import read_aliases
from coref_transforms.resolution import Settings
from schemas.choices import DECODERS
from tests.commands import corefbeam
from tests.knowledge.marked import chain_at, mistakes, unmarked

ALIASES = {"Robert Hale": ["the Fox"], "Bob": []}
TEXT = "{Robert Hale|1} owns the inn. {Bob|2} says that he is rich. Nobody trusts {the Fox|1}."
NAMES = ["Ann Lee", "Ann", "Annie", "Dr. Ward", "Tom Ward", "Tom"]


@pytest.mark.parametrize("decoder", DECODERS)
def test_they_overrule_the_model_both_ways(decoder):
    assert ("Robert Hale", "Bob") in mistakes(load(decoder=decoder), TEXT)
    assert mistakes(load(decoder=decoder, aliases=ALIASES), TEXT) == []


@pytest.mark.parametrize("decoder", ["easy-first", "ilp"])
@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 2), min_size=len(NAMES), max_size=len(NAMES)),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=6),
)
def test_any_grouping_of_names_is_obeyed(resolver, decoder, owners, used):
    owner = dict(zip(NAMES, owners, strict=True))
    entities = [[name for name in NAMES if owner[name] == number] for number in set(owners)]
    text = " ".join(f"Then {{{name}|{owner[name]}}} said that she was tired." for name in used)
    chosen = Settings(decoding=DecoderSettings(decoder, aliases=read_aliases(entities)))
    assert mistakes(Resolver(resolver.model, chosen), text) == []


def test_a_chain_takes_the_preferred_name_even_where_the_text_lacks_it():
    resolver = load(aliases={"Robert Hale": ["Bob"]}, resolved_text=True)
    found = resolver.resolve("Bob owns the inn. He is rich.")
    assert found.resolved_text == "Bob owns the inn. Robert Hale is rich."


def test_a_listed_word_is_not_found_in_other_words_or_names(resolver):
    analysis = resolver.resolve("Ann Lee paid the bill. Lee Street was shut. Bill left.").analysis
    found = find_aliases(analysis, read_aliases({"William Lee": ["Bill", "Lee"]}))
    assert [analysis.words[slice(*span)] for span, _ in found] == [["Bill"]]


def test_rescore_applies_a_file_to_an_archive(tmp_path):
    text = unmarked(TEXT)
    (tmp_path / "inn.txt").write_text(text)
    (tmp_path / "who.csv").write_text("name,aliases\nRobert Hale,the Fox\nBob,\n")
    corefbeam("annotate", tmp_path / "inn.txt", "-o", tmp_path / "a")
    options = "--aliases", tmp_path / "who.csv", "--decoder", "ilp"
    corefbeam("rescore", tmp_path / "a", "-o", tmp_path / "b", *options)
    (found,) = read_output(tmp_path / "b")
    starts = {name: text.index(name) for name in ("Robert Hale", "the Fox", "Bob")}
    hale, fox, bob = (chain_at(found, start, start + len(name)) for name, start in starts.items())
    assert hale == fox != bob
