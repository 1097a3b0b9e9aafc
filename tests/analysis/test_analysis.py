import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.analysis.heads import anchor_heads, break_cycles, span_anchors
from coref_transforms.analysis.layout import lay_out
from coref_transforms.analysis.tokenizing import WordSplitter, spacy_rules
from coref_transforms.analysis.windows import STRETCH, make_windows
from coref_transforms.formats.trees import is_forest
from schemas.analysis import Parse
from schemas.document import Document
from tests.builders import build

PIECES = "Ann she don't U.S. ( ) \" “ ” , . -- - $ 5 km 's … é 🐈 e\u0301 a.example/b".split()
PIECES += [" ", " ", " ", "\n", "\n\n"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@pytest.fixture(scope="module")
def encoder(resolver):
    return resolver.model.analyser.encoder


def test_words_are_those_of_spacy(examples):
    text = " ".join(path.read_text() for path in examples.glob("*.txt"))
    text += (
        " \"We can't,\" said--Mr. O'Neil (of the U.S.), at 5p.m.; it's $3.50/kg :) a@b.example..."
    )
    words, _ = WordSplitter(spacy_rules()).split(text)
    assert words == [token.text for token in spacy.blank("en")(text) if not token.is_space]


@settings(max_examples=60)
@given(texts | st.text())
def test_any_text_gets_a_sound_annotation(resolver, text):
    annotation = resolver.resolve(text)
    analysis = annotation.analysis
    assert [text[start:end] for start, end in analysis.offsets] == analysis.words
    assert is_forest(analysis.heads.tolist())
    for mention in (mention for chain in annotation.chains for mention in chain.mentions):
        assert text[mention.start : mention.end] == mention.text
        assert mention.token_start <= mention.head < mention.token_end
        assert analysis.sentences[mention.token_start] == analysis.sentences[mention.token_end - 1]


@given(texts, st.integers(1, 20))
def test_windows_cover_every_word_once(encoder, text, repeats):
    layout = lay_out(Document("", text * repeats), encoder.splitter)
    windows = make_windows(layout, encoder.subwords, 32)
    assert [word for each in windows for word in range(each.start, each.end)] == list(
        range(len(layout))
    )
    assert all(len(each.subwords) <= 32 * STRETCH + 7 for each in windows)


@given(st.lists(st.integers(-1, 7), min_size=8, max_size=8))
def test_cycles_are_broken_and_forests_left_alone(heads):
    mended = break_cycles(np.array(heads, np.int32)).tolist()
    assert is_forest(mended) and (mended == heads) == is_forest(heads)


def test_a_coordination_and_its_first_part_have_different_anchors():
    analysis, mentions = build("[[Ann/NNP/0/root] and/CC/3/cc Bo/NNP/1/conj]")
    assert span_anchors(mentions.spans, analysis.heads, analysis.relations).tolist() == [1, 0]


def test_a_title_that_anchors_a_name_is_not_its_head():
    analysis, mentions = build(
        "[Judge/NNP/2/nmod:desc Ann/NNP/4/nsubj Lee/NNP/2/flat] left/VBD/0/root"
    )
    parse = Parse(analysis.tags, analysis.heads, analysis.relations)
    assert anchor_heads(np.array([0]), mentions.spans, parse).tolist() == [1]
    assert anchor_heads(np.array([0]), np.array([[0, 1]]), parse).tolist() == [0]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Dana: Hello.\nFelix: Hi.\nDANA: Bye.", ["Dana", "Felix"]),
        ("[00:01] Dr. Roe: Sit down. Speaker 2: Why?", ["Dr. Roe", "Speaker 2"]),
        ("From: Ann\nSubject: Boats\n\nI sold mine.", []),
        ("He had one rule: never sail.", []),
    ],
)
def test_transcript_turns_are_recognised(encoder, text, speakers):
    assert lay_out(Document("", text), encoder.splitter).speaker_names == speakers


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''"])
def test_quotations_are_found_and_apostrophes_are_not(encoder, marks):
    layout = lay_out(
        Document("", f"The boys' dog barked. {marks[0]}I can't sleep,{marks[1]} I said."),
        encoder.splitter,
    )
    assert [
        w for w, quote in zip(layout.words, layout.quotes, strict=True) if quote >= 0
    ] == "I ca n't sleep ,".split()


def test_hard_wrapping_changes_nothing(resolver, examples):
    wrapped = (examples / "bakery.txt").read_text()
    flowing = "\n\n".join(" ".join(paragraph.split()) for paragraph in wrapped.split("\n\n"))
    one, other = (resolver.resolve(text) for text in (wrapped.replace("\n", "\r\n"), flowing))
    assert one.resolved_text.split() == other.resolved_text.split()
    assert (one.analysis.sentences == other.analysis.sentences).all()
