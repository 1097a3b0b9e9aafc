import json

from coref_transforms.formats import ReadOptions, read_inputs
from pipelines.cli import run
from tests.display.samples import marked, story, write_page


def gold_chains(file):
    """As `train` and `evaluate` read them."""
    (document,) = read_inputs([str(file)], ReadOptions())
    assert not document.warnings
    chains = document.gold.ranges(document.tokens)
    return [[document.text[start:end] for start, end in chain] for chain in chains]


def test_every_kind_of_correction_survives_a_reload_and_downloads_as_gold(visitor, tmp_path):
    visitor.use(".mention", "Miss Quill")
    visitor.correct("Merge", "Nora")
    assert visitor.text("#count") == "mention 3 of 6"
    visitor.correct("Split")
    assert visitor.text("#count") == "mention 1 of 4"
    visitor.use("#undo")
    visitor.use(".mention", "^her$")
    visitor.correct("Move to", "kite")
    visitor.use(".mention", "^it$")
    visitor.correct("Remove")
    if visitor.hand == "keyboard":
        visitor.search("hat fell")
        visitor.key("Enter")
        visitor.correct("End a word earlier")
    else:
        visitor.press_at(visitor.point_of_word("hat"))
    visitor.correct("Add to…", "A new chain")

    visitor.browser.refresh()
    assert "4 corrections" in visitor.text("#counts")
    assert gold_chains(visitor.download("corrected", tmp_path)) == [
        ["Nora", "she", "Miss Quill", "Nora", "she"],
        ["a kite", "her"],
        ["hat"],
    ]
    aliases = json.loads(visitor.download("aliases", tmp_path).read_bytes())
    assert aliases == [{"name": "Nora", "aliases": ["Miss Quill"]}]


def test_a_correction_changes_the_score(visit, tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Nora made a kite. She flew it.")
    assert run(["show", str(tmp_path / "a.txt"), "--html", str(tmp_path / "page.html")]) == 0
    visitor = visit()
    visitor.open(tmp_path / "page.html")

    def muc_of(download):
        file = visitor.download(download, tmp_path)
        assert run(["evaluate", str(file), "--json", "--workers", "1"]) == 0
        muc = json.loads(capsys.readouterr().out)["muc"]
        return muc["precision"], muc["recall"]

    visitor.use(".mention", "^She$")
    visitor.correct("Move to", "kite")
    # Of the model's two links, one still holds. It finds one of the new chain's two.
    assert muc_of("corrected") == (0.5, 0.5)
    visitor.use("#undo")
    assert muc_of("all") == (1, 1)


def test_merged_names_are_obeyed_as_aliases(visit, tmp_path):
    source, page = tmp_path / "a.txt", tmp_path / "page.html"
    source.write_text("Nora Lind sang. Nora Lind bowed. Ada Quill came. Ada Quill clapped.")
    assert run(["show", str(source), "--html", str(page)]) == 0
    visitor = visit()
    visitor.open(page)
    visitor.use(".mention", "^Ada Quill$")
    visitor.correct("Merge", "Nora")
    aliases = visitor.download("aliases", tmp_path)

    assert run(["show", str(source), "--html", str(page), "--aliases", str(aliases)]) == 0
    visitor.open(page)
    assert visitor.texts("#list .name") == ["Nora Lind"]
    visitor.use(".mention", "^Ada Quill$")
    assert "Your aliases list both names" in visitor.text(".reasons")


def test_selected_words_are_added_and_a_mention_is_resized(visit, page, tmp_path):
    visitor = visit()
    visitor.open(page)
    visitor.drag(visitor.point_of_word("wind"), visitor.point_of_word("fell over"))
    assert visitor.text(".chosen") == "“wind rose and fell”"
    visitor.correct("Add to…", "kite")
    visitor.use(".mention", "^her$")
    visitor.correct("End a word later")
    visitor.correct("Use in place")
    chains = gold_chains(visitor.download("corrected", tmp_path))
    assert chains[1:] == [["a kite", "it", "wind rose and fell"], ["Miss Quill", "her hat"]]


def test_merged_names_make_one_entry_and_go_when_they_are_parted(visit, tmp_path):
    source = "⟦Ann|0⟧, ⟦Annie|1⟧, ⟦Nan|2⟧, ⟦Bo|3⟧ and ⟦she|4⟧ met."
    visitor = visit()
    visitor.open(write_page(tmp_path / "page.html", [marked(source)]))
    for mention, target in [("Annie", "1Ann"), ("Nan", "1Ann"), ("she", "Bo"), ("Bo", "1Ann")]:
        visitor.use(".mention", f"^{mention}$")
        visitor.correct("Merge", target)
    visitor.correct("Move to", "A new chain")
    aliases = json.loads(visitor.download("aliases", tmp_path).read_bytes())
    assert aliases == [{"name": "Ann", "aliases": ["Annie", "Nan"]}]


def test_corrections_belong_to_the_chains_that_they_were_made_on(visit, page, tmp_path):
    visitor = visit()
    visitor.open(page)
    visitor.use(".mention", "^it$")
    visitor.correct("Remove")
    visitor.use("#undo")
    visitor.use("#redo")
    annotation = story()
    visitor.open(write_page(tmp_path / "same.html", [annotation]))
    assert "1 correction" in visitor.text("#counts")
    annotation.chains.pop()
    visitor.open(write_page(tmp_path / "other.html", [annotation]))
    assert "correction" not in visitor.text("#counts")


def test_a_full_storage_is_told(visit, page):
    visitor = visit()
    visitor.open(page)
    visitor.run("""
        for (let size = 1 << 22, key = 0; size; key++) {
          try { localStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; }
        }""")
    visitor.use(".mention", "^it$")
    visitor.correct("Remove")
    assert "Download them before you leave" in visitor.text("#unsaved")
    visitor.use("#undo")
    assert not visitor.run("return document.querySelector('#unsaved').checkVisibility()")
