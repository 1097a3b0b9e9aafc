import dataclasses
import io

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.formats import format_conll, format_conllu, read_documents
from schemas.annotation import Annotation, Chain, Mention
from schemas.document import Document
from tests.builders import build, text_of

CONLL = """#begin document (nw/a/00/a_0001); part 002
nw/a  2  0  Ann    NNP   (TOP(S(NP*)  -  -  -  Bo  (PERSON)  (1)
nw/a  2  1  fed    VBD   (VP*         -  -  -  Bo  *         -
nw/a  2  2  her    PRP$  (NP*         -  -  -  Bo  *         (2|(1)
nw/a  2  3  cat    NN    *))          -  -  -  Bo  *         2)
nw/a  2  4  /.     .     *))          -  -  -  Bo  *         -

#end document
"""
CONLLU = """# newdoc id = d
# global.Entity = eid-etype-head-other
# sent_id = 1
# note = kept
1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAnn\tAnn\tPROPN\tNNP\t_\t3\tnmod:poss\t_\tEntity=(e1-animal-3(e2-person-1)
2\t's\t's\tPART\tPOS\t_\t1\tcase\t_\tMine=Yes
3\tcat\tcat\tNOUN\tNN\t_\t4\tnsubj\t_\tBridge=e2<e1|Entity=e1)
4\twashed\twash\tVERB\tVBD\t_\t0\troot\t_\t_
5\titself\titself\tPRON\tPRP\t_\t4\tobj\t_\tEntity=(e1-animal-1)

"""


def read(folder, name, content):
    (folder / name).write_bytes(content.encode())
    return list(read_documents(str(folder / name)))


def test_conll_gives_parts_speakers_entities_and_syntax(tmp_path):
    (document,) = read(tmp_path, "a.v4_gold_conll", CONLL)
    tokens = document.tokens
    assert (document.id, document.text) == ("nw/a/00/a_0001_2", "Ann fed her cat.")
    assert document.gold.chains == [[(0, 1), (2, 3)], [(2, 4)]]
    assert (tokens.speakers, tokens.named_entities) == (["Bo"] * 5, {(0, 1): "PERSON"})
    assert tokens.syntax.heads == [1, -1, 3, 1, 1]
    assert tokens.syntax.relations == ["nsubj", "root", "nmod:poss", "obj", "punct"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Exported today\n" + text,
        lambda text: text.replace("\t", " "),
        lambda text: text.replace("#begin document", "# Begin Document").replace(
            "newdoc id =", "newdoc id="
        ),
        lambda text: text.replace("#end document", "").rstrip(),
    ],
)
@pytest.mark.parametrize(("name", "content"), [("a.conll", CONLL), ("a.conllu", CONLLU)])
def test_untidy_files_give_the_same_document(tmp_path, change, name, content):
    (clean,), (untidy,) = read(tmp_path, name, content), read(tmp_path, name, change(content))
    assert (untidy.id, untidy.tokens, untidy.gold) == (clean.id, clean.tokens, clean.gold)


def test_an_unclosed_bracket_rejects_only_its_document(tmp_path):
    broken, sound = read(tmp_path, "a.conll", CONLL.replace("2)\n", "-\n") + CONLL)
    assert (broken.place, sound.place) == ("line 4", "line 9")
    assert "never closes" in broken.reason


@pytest.mark.parametrize("name", ["a.conll", "a.conllu"])
def test_prose_is_not_an_empty_document(tmp_path, name):
    (rejection,) = read(tmp_path, name, "Ann fed her cat.\nIt slept.\n")
    assert "most lines are not tokens" in rejection.reason and rejection.place == "line 1"


def test_annotating_keeps_the_other_columns_and_comments(tmp_path, resolver):
    annotation = resolver.resolve(read(tmp_path, "a.conllu", CONLLU)[0])
    written = format_conllu(annotation)
    assert [line.split("\t")[:9] for line in written.split("\n")] == [
        line.split("\t")[:9] for line in CONLLU.split("\n")
    ]
    assert "Mine=Yes" in written and "Bridge" not in written

    written = format_conll(resolver.resolve(read(tmp_path, "a.conll", CONLL)[0]))
    assert [line.split()[:11] for line in written.split("\n")] == [
        line.split()[:11] for line in CONLL.split("\n")
    ]


@st.composite
def annotations(draw):
    words = st.lists(st.sampled_from(["a", "#", "(", "1", "é🐈", "_", "|"]), min_size=1, max_size=6)
    sentences = draw(st.lists(words, min_size=1, max_size=3))
    analysis, _ = build(*map(" ".join, sentences))
    spans, first = [], 0
    for sentence in sentences:
        ends = range(first, first + len(sentence) + 1)
        spans += [(start, end) for start in ends for end in ends if start < end]
        first += len(sentence)
    chains = [[], [], []]
    for start, end in sorted(draw(st.sets(st.sampled_from(spans)))):
        chain = draw(st.sampled_from(chains))
        if not any(m.token_start < start < m.token_end < end for m in chain):
            chain.append(Mention(0, 0, "", start, end, 1.0, draw(st.integers(start, end - 1))))
    found = [Chain(number, None, "person", chain) for number, chain in enumerate(chains) if chain]
    return Annotation(
        Document(draw(st.sampled_from(["d", "a b", "x\ny"])), text_of(analysis)), analysis, found
    )


def spans_of(annotation):
    return sorted(
        sorted((m.token_start, m.token_end) for m in c.mentions) for c in annotation.chains
    )


@pytest.mark.parametrize(
    ("name", "write"), [("a.conll", format_conll), ("a.conllu", format_conllu)]
)
@given(annotations())
def test_what_is_written_is_read_back(tmp_path_factory, name, write, annotation):
    first, second = read(tmp_path_factory.mktemp("trip"), name, write(annotation) * 2)
    assert first.tokens.words == second.tokens.words == annotation.analysis.words
    assert sorted(first.gold.chains) == sorted(second.gold.chains) == spans_of(annotation)
    assert write(dataclasses.replace(annotation, document=first)).count("\t") == write(
        annotation
    ).count("\t")


@given(annotations())
def test_udapi_finds_the_same_mentions_and_heads(annotation):
    document = udapi.Document()
    udapi.block.read.conllu.Conllu(
        filehandle=io.StringIO(format_conllu(annotation))
    ).apply_on_document(document)
    token_of = {node: number for number, node in enumerate(document.nodes)}
    found = [
        sorted(
            (token_of[m.words[0]], token_of[m.words[-1]] + 1, token_of[m.head])
            for m in entity.mentions
        )
        for entity in document.coref_entities
    ]
    wanted = [
        sorted((m.token_start, m.token_end, m.head) for m in c.mentions) for c in annotation.chains
    ]
    assert sorted(found) == sorted(wanted)


@pytest.mark.parametrize("word", ["#", "#MeToo"])
@pytest.mark.parametrize(
    "row", ["{word}\t{cell}", "{n}\t{word}\t{cell}", "a 0 {n} {word} X {cell}"]
)
def test_a_word_that_starts_with_a_hash_is_no_comment(read, word, row):
    tokens = enumerate([("Ann", "(1)"), (word, "-"), ("her", "(1)")])
    rows = "\n".join(row.format(n=n, word=each, cell=cell) for n, (each, cell) in tokens)
    (document,) = read("a.conll", f"#begin document (a)\n# a remark\n{rows}\n#end document\n")
    assert document.tokens.words == ["Ann", word, "her"]
    assert document.gold.chains == [[(0, 1), (2, 3)]]


def test_an_empty_document_survives_in_conllu(read, resolver):
    texts = {"a": "Nora sang.", "b": "", "c": "Tom left."}
    written = "".join(format_conllu(resolver.resolve(Document(*each))) for each in texts.items())
    theirs = udapi.Document()
    theirs.from_conllu_string(written)
    assert [tree.newdoc for tree in theirs.trees] == list(texts)
    ours = read("a.conllu", written)
    assert {each.id: each.text for each in ours} == texts
    assert format_conllu(resolver.resolve(ours[1])) in written


def test_a_groups_members_are_written_and_read_as_split_antecedents(tmp_path):
    analysis, _ = build("Ann met Bo and they left")
    chains = [
        Chain(number, None, "person", [Mention(0, 0, "", token, token + 1, 1.0, token)])
        for number, token in enumerate((0, 2, 4))
    ]
    chains[2].members = [0, 1]
    written = format_conllu(Annotation(Document("d", text_of(analysis)), analysis, chains))
    assert read(tmp_path, "a.conllu", written)[0].gold.members == {2: [0, 1]}
    theirs = udapi.Document()
    theirs.from_conllu_string(written)
    *members, group = sorted(theirs.coref_entities)
    assert group.split_ante == members


def test_a_head_that_is_an_empty_node_is_reported(tmp_path):
    elided = "2.1\tpet\t_\t_\t_\t_\t_\t_\t4:nsubj\t_\n"
    (document,) = read(tmp_path, "a.conllu", CONLLU.replace("3\tcat", f"{elided}3\tcat"))
    assert (0, 3) not in document.gold.heads and document.warnings == ["empty_node_as_head"]
