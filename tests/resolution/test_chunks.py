import json
import pickle
import runpy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms import CorefbeamError, Document, load
from coref_transforms.api import Resolver
from coref_transforms.archive.stored import annotations_to_batch, batch_to_annotations
from coref_transforms.resolution import Settings
from coref_transforms.resolution.chunking import chunk_ranges
from coref_transforms.resolution.naming import choose_name
from coref_transforms.resolution.rewriting import Rewriter
from coref_transforms.resolution.speakers import speaker_names
from schemas.annotation import Annotation, Chain, Mention
from tests.commands import FIXTURES, corefbeam, parts
from tests.resolution.handmade import table_and_text

NORA = "[Nora/NNP Vance/NNP///person] came ./."
STORY = (
    "Nora Vance opened a bakery in Leeds. She bakes rye every morning.\n\n"
    "Her customers queue at dawn. They praise her bread."
)


def annotation_of(*sentences, chains=None):
    table, text = table_and_text(*sentences)
    chains = chains or [list(range(len(table)))]
    names = [choose_name(table, rows, text) for rows in chains]
    annotation = Annotation(Document("d", text), table.analysis, [])
    for number, (rows, name) in enumerate(zip(chains, names, strict=True)):
        mentions = [Mention(0, 0, "", 0, 0, 1.0, table.head[row]) for row in rows]
        annotation.chains.append(Chain(number, name and name.text, "person", mentions))
    speakers = speaker_names(table, chains, names, [1.0] * len(table))
    annotation.namings = Rewriter(table, text, speakers=speakers).namings(chains, names)
    return annotation


def rest_of(annotation):
    return annotation.excerpt(annotation.text.index(" . ") + 3, len(annotation.text))


@pytest.mark.parametrize(
    ("second", "wanted"),
    [
        ("[She/PRP] lost [her/PRP$] hat", "Nora Vance lost her hat"),
        ("[Vance/NNP///person] lost [her/PRP$] hat", "Nora Vance lost her hat"),
        ("[Dr./NNP Vance/NNP///person] spoke", "Dr. Nora Vance spoke"),
        ("[The/DT baker/NN] spoke", "Nora Vance spoke"),
        ("[The/DT tired/JJ baker/NN] spoke", "The tired baker [Nora Vance] spoke"),
        ("[Nell/NNP///person] spoke", "Nell [Nora Vance] spoke"),
        ("[She/PRP] is [Nora/NNP Vance/NNP///person]", "She is Nora Vance"),
        ("[Vance/NNP///person] do/FW Rio/NNP", "Vance do Rio"),
        ("[She/PRP] signed Nora Vance", "She signed Nora Vance"),
        ('" [She/PRP] lies " said [she/PRP]', '" She lies " said Nora Vance'),
    ],
)
def test_only_the_first_mention_of_an_absent_name_is_rewritten(second, wanted):
    chunk = rest_of(annotation_of(NORA, second))
    assert (chunk.text, chunk.chains) == (wanted, [0])


def test_a_range_that_holds_the_name_or_cuts_a_word_is_unchanged():
    annotation = annotation_of(NORA, "[She/PRP] left")
    assert annotation.excerpt(0, len(annotation.text)).text == annotation.text
    start = annotation.text.index("She")
    assert annotation.excerpt(start + 1, start + 8).text == "he left"
    assert annotation.excerpt(start, start + 2).text == "Sh"


def test_a_transcripts_labels_name_its_speakers():
    turns = ["@AdaHolt [I/PRP] came ./.", "@Speaker_2 [I/PRP] saw [you/PRP]"]
    assert rest_of(annotation_of(*turns, chains=[[0, 2], [1]])).text == "I saw you [Ada Holt]"


def test_a_range_outside_the_text_and_a_record_without_namings_are_refused():
    annotation = annotation_of(NORA)
    with pytest.raises(CorefbeamError, match="-1 to 4 is no range"):
        annotation.excerpt(-1, 4)
    annotation.namings = None
    with pytest.raises(CorefbeamError, match="rescore"):
        annotation.excerpt(0, 4)


@pytest.mark.parametrize(
    ("words", "overlap", "wanted"),
    [
        (6, 0, ["a b c d", "e f g h i j"]),
        (9, 0, ["a b c d e f g h i", "j"]),
        (6, 3, ["a b c d", "c d e f", "e f g h i j"]),
        (1, 0, ["a b", "c d", "e f", "g h i", "j"]),
    ],
)
def test_chunks_end_with_sentences_and_rather_with_paragraphs(words, overlap, wanted):
    table, text = table_and_text("a b", "c d", "¶ e f", "g h i", "¶ j")
    found = [text[start:end] for start, end in chunk_ranges(text, table.analysis, words, overlap)]
    assert found == wanted


@pytest.mark.parametrize(
    "options",
    [
        {"resolve_confidence": 1.5},
        {"resolve_style": "bold"},
        {"chunk_words": 0},
        {"chunk_overlap": 5},
        {"chunk_words": 5, "chunk_overlap": 5},
    ],
)
def test_settings_that_make_no_sense_are_refused(options):
    with pytest.raises(CorefbeamError):
        Settings(**options)


def test_chunks_and_excerpts_survive_an_archive(resolver):
    annotation = Resolver(resolver.model, Settings(chunk_words=12)).resolve(STORY)
    second = annotation.chunks[1]
    assert second.text.startswith("Nora Vance's customers queue")
    assert second.text.endswith("They praise her bread.")
    [stored] = batch_to_annotations(annotations_to_batch([annotation]))
    for copy in (stored, pickle.loads(pickle.dumps(annotation))):
        assert copy.excerpt(second.start, second.end) == second


def test_rescore_adds_chunks_and_glosses_to_an_archive_of_the_first_release(tmp_path):
    options = ("--format", "jsonl", "--chunk-words", 12, "--resolve-style", "gloss")
    corefbeam("rescore", FIXTURES / "resolved-v1" / "parquet", "-o", tmp_path, *options)
    [part] = parts(tmp_path)
    assert json.loads(part.read_text())["chunks"][1]["text"].startswith("Her [Nora Vance's] bro")


def test_a_chunk_gets_the_name_that_the_users_aliases_prefer():
    resolver = load(aliases={"Acme Corporation": ["Big Red"]}, chunk_words=5)
    first, second = resolver.resolve("Big Red opened a plant. It hired nine people.").chunks
    assert first.text == "Big Red [Acme Corporation] opened a plant."
    assert second.text == "Acme Corporation hired nine people."


def test_a_gloss_names_the_speaker_of_a_quotation_and_whom_they_call(resolver):
    text = '"I trust you, Tom," said Nora Vance.'
    found = Resolver(resolver.model, Settings(resolved_text=True, resolve_style="gloss"))
    assert found.resolve(text).resolved_text.startswith('"I [Nora Vance] trust you [Tom], Tom,"')


def test_the_example_feeds_a_splitters_ranges(resolver, repository, examples):
    pytest.importorskip("langchain_text_splitters")
    split = runpy.run_path(repository / "examples" / "own_splitter.py")["split"]
    first, second = split(resolver.resolve((examples / "bakery.txt").read_text()))
    assert first.page_content.startswith("Ines Marlowe runs")
    assert "Ines Marlowe wanted" in second.page_content
    assert "Ines Marlowe" in second.metadata["entities"]


def applied(text, edits, start=0, end=None):
    pieces = list(text[:end])
    for edit in reversed(edits):
        pieces[edit.start : edit.end] = edit.replacement
    return "".join(pieces[start:])


PIECES = [
    *"Nora Vance met her brother.|She's caught a cold.|Acme Inc. grew.|They're hiring".split("|"),
    *'A heron landed.|It stood|The company|Vance|his|I|you|and|"|“|”|-|🐈|\n\n|\r\n|  '.split("|"),
]


@settings(max_examples=80)
@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=14),
    gaps=st.lists(st.sampled_from([" ", " ", " ", ""]), min_size=14, max_size=14),
    style=st.sampled_from(["replace", "gloss"]),
    bar=st.sampled_from([0.0, 0.7]),
    words=st.integers(1, 12),
)
def test_the_edits_give_the_resolved_text_and_nothing_else_changes(
    resolver, pieces, gaps, style, bar, words
):
    text = "".join(piece + gap for piece, gap in zip(pieces, gaps, strict=False))
    options = {"resolve_confidence": bar, "resolve_style": style, "chunk_words": words}
    annotation = Resolver(resolver.model, Settings(resolve_descriptions=True, **options)).resolve(
        text
    )
    assert applied(text, annotation.edits) == annotation.resolved_text
    for chunk in annotation.chunks:
        assert applied(text, chunk.edits, chunk.start, chunk.end) == chunk.text
    covered = "".join(text[chunk.start : chunk.end] for chunk in annotation.chunks)
    assert "".join(covered.split()) == "".join(text.split())
    for edits in (annotation.edits, *(chunk.edits for chunk in annotation.chunks)):
        bounds = [bound for edit in edits for bound in (edit.start, edit.end)]
        assert bounds == sorted(bounds)
        assert all(bar <= edit.confidence <= 1 for edit in edits)
        assert style == "replace" or all(edit.start == edit.end for edit in edits)
