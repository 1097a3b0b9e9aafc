import pytest

from tests.display.samples import marked, story, write_page


def test_a_chain_is_followed_from_the_list_and_every_stop_has_an_address(visitor, page):
    visitor.open_list("chains")
    visitor.use("#list .entry", "Nora", times=3)
    assert visitor.text("#count") == "mention 3 of 4" and visitor.sees_current_mention()
    assert visitor.texts("#text [aria-current]") == ["Nora"]
    address = visitor.run("return location.hash")
    start = story().chains[0].mentions[2].start
    assert f"doc=story&chain=0&at={start}-{start + 4}" in address

    visitor.use("#previous")
    assert visitor.text("#count") == "mention 2 of 4" and visitor.sees_current_mention()
    visitor.go_back()
    assert visitor.text("#count") == "mention 3 of 4" and visitor.sees_current_mention()
    visitor.open(page, address)
    assert visitor.text("#count") == "mention 3 of 4" and visitor.sees_current_mention()

    visitor.open_list("chains")
    strip = visitor.find("#list .strip", "Nora")
    if visitor.hand == "keyboard":
        visitor.tab_to(strip)
        visitor.key("End")
    else:
        visitor.press_at(visitor.point_of(strip, 0.95))
    assert visitor.text("#count") == "mention 4 of 4" and visitor.sees_current_mention()


def test_mentions_are_explained_and_errors_lead_to_their_other_end(visitor):
    visitor.use("#text .mention", "^she$")
    assert visitor.texts("#text .lit")[:2] == ["Nora", "she"]
    assert "Joined with “Nora”" in visitor.text("#facts") and visitor.sees_current_mention()
    assert visitor.text(".reasons") == "Gender: agree GenderAgreement=agree +1.50"

    visitor.open_list("documents")
    visitor.use("#list .entry", "^letter")
    assert "2 chains, 4 mentions, 1 wrong and 3 missed links" in visitor.text("#counts")
    visitor.use("#next-error")
    assert visitor.text("#count") == "place 1 of 3"
    assert visitor.texts("#text .other-end") == ["Nora", "Ada"]
    visitor.open_list("errors")
    assert "pronoun 0 1 1" in visitor.text("#list table")
    visitor.use("#text .label.missed", "“Hull”")
    assert not visitor.texts(".lit")
    visitor.use("#facts .error button", "“Hull”")
    assert "Missed link from “Hull”" in visitor.text("#facts") and visitor.sees_current_mention()


def test_search_and_filters(visitor):
    visitor.open_list("chains")
    visitor.select("#type", "object")
    assert visitor.texts("#list .name") == ["a kite"]
    assert visitor.texts("#text .mention") == ["a kite", "it"]
    visitor.select("#type", "Any type")
    visitor.select("#confidence", "below 0.5")
    visitor.use("#list .entry", "Nora")
    assert visitor.text("#count") == "mention 1 of 1" and visitor.texts(".mention") == ["she"]
    visitor.select("#confidence", "Any confidence")

    visitor.search("ADA")
    assert visitor.texts("#list h3") == ["1 chain", "2 in the text"]
    visitor.use("#list .entry", "replied", place=-1)
    assert visitor.text("#document") == "letter" and visitor.text("#count") == "result 2 of 2"
    assert visitor.highlighted("hit") == ["Ada", "Ada"]


def test_the_cast_the_entities_and_the_rewritten_text(visitor):
    visitor.use("#text .speaker", "Nora speaks")
    assert "Spoken by Nora" in visitor.text("#facts")
    visitor.open_list("cast")
    assert visitor.text("#list li") == "1 Nora 4 mentions Nora (2) speaks 2 quotations"
    visitor.use("#list .link", "Nora speaks")
    assert visitor.highlighted("chosen") == ["“Home,”"]

    visitor.open_list("entities")
    visitor.use("#list .entry", "6 mentions in 2 documents")
    visitor.select("#view", "+ Resolved")
    assert visitor.text(".edited") == "🪁 Nora made a kite. “Look at it,” Nora said."
    visitor.select("#view", "+ Chunks")
    assert visitor.text(".caption") == "Chunk 1 of 2 Nora, a kite"
    assert visitor.texts(".edited") == [chunk.text for chunk in story().chunks]
    visitor.use("#list .entry", "never left", place=-1)
    assert visitor.text("#document") == "letter" and visitor.text("#count") == "passage 6 of 6"
    assert visitor.sees_current_mention()


def test_the_shortcuts(visit, page):
    visitor = visit(hand="keyboard")
    visitor.open(page, "#doc=story&chain=0")
    for key, count in zip("nnpe", ["mention 1", "mention 2", "mention 1", "place 1"], strict=True):
        visitor.key(key)
        assert visitor.text("#count").startswith(count)
    for key, focused in [("d", "#inspector"), ("/", "#query"), ("Escape", "[aria-current]")]:
        visitor.key(key)
        assert visitor.run("return document.activeElement.matches(arguments[0])", focused)


def test_pointing_lights_a_chain(visit, page):
    visitor = visit()
    visitor.open(page)
    visitor.hover(visitor.find(".mention", "^it$"))
    assert visitor.texts(".lit") == ["a kite", "it"]


@pytest.mark.parametrize("address", ["#doc=gone&at=0-3", "#at=9-99999&chain=7&view=x&list=y"])
def test_an_address_that_names_nothing_opens_the_first_document(visit, page, address):
    visitor = visit()
    visitor.open(page, address)
    assert visitor.text("#document") == "story" and not visitor.texts("#text [aria-current]")


def test_the_smallest_of_many_chains_is_reached(visit, tmp_path):
    source = "".join(f"⟦Unit{number}|{number}⟧ stood still.\n" for number in range(320))
    visitor = visit()
    visitor.open(write_page(tmp_path / "page.html", [marked(source)]))
    for _ in range(2):
        visitor.use("#list .more")
    visitor.use("#list .entry", "Unit319")
    assert visitor.texts("#text [aria-current]") == ["Unit319"] and visitor.sees_current_mention()


def test_mentions_that_cross_keep_the_text_whole(visit, tmp_path):
    annotation = marked("⟦Ann and Bo|0⟧ and Cy met.\r\nThen\f⟦they|1⟧ left.")
    crossing = annotation.chains[1].mentions[0]
    crossing.start, crossing.end = 8, 17
    visitor = visit()
    visitor.open(write_page(tmp_path / "page.html", [annotation]), "#at=8-17")
    assert visitor.texts("#text") == [annotation.text.replace("\f", "\n")]
    assert "".join(visitor.texts("#text [aria-current]")) == "Bo and Cy"
