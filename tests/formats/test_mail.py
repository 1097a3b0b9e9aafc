import mailbox

import pytest

from tests.formats.samples import mail, mbox


def test_the_headers_become_metadata(read):
    (document,) = read("a.eml", mail("Hello.").as_bytes())
    assert document.metadata == {
        "sender": "Ruth Adler <ruth@example.org>",
        "recipients": ["Zoë Hart <zoe@example.org>", "tom@example.org"],
        "date": "2024-03-12T09:30:00+01:00",
        "subject": "Gull Point — news",
        "message_id": None,
        "attachments": [],
    }


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_the_body_is_decoded(read, cte, charset):
    (document,) = read("a.eml", mail("Wałęsa left.", cte=cte, charset=charset).as_bytes())
    assert document.text == "Wałęsa left."
    assert document.warnings == ["encoding_iso8859-2"] * (charset != "utf-8")


def test_one_alternative_is_read_and_attachments_are_named(read):
    message = mail("Plain.")
    message.add_alternative("<p>Rich.</p>", subtype="html")
    message.add_attachment("Attached.", filename="notes.txt")
    (document,) = read("a.eml", message.as_bytes())
    assert (document.text, document.metadata["attachments"]) == ("Plain.", ["notes.txt"])
    assert document.warnings == ["attachment_not_read"]
    assert read("a.eml", mail("<p>R<b>ich</b>.", subtype="html").as_bytes())[0].text == "Rich."


def test_the_sender_speaks_but_not_what_is_quoted(read, resolver):
    body = "I mended my boat.\n\nOn Mon, 11 Mar 2024 at 10:00, Tom Reed <t@example.org> wrote:\n"
    body += "> I lost my oar.\n\nI will bring mine."
    (document,) = read("a.eml", mail(body).as_bytes())
    assert [name for _, name in document.turns] == ["Ruth Adler", "Tom Reed", "Ruth Adler"]
    chains = resolver.resolve(document).chains
    chain_at = {mention.start: chain.id for chain in chains for mention in chain.mentions}
    assert chain_at[0] == chain_at[body.index("I will")] != chain_at[body.index("I lost")]


def test_an_mbox_gives_a_document_a_message(read, tmp_path):
    bodies = ["One.\nFrom here on, all is well.", "Two."]
    box = mailbox.mbox(tmp_path / "made")
    for body in bodies:
        box.add(mail(body))
    box.close()
    for line_end in (b"\n", b"\r\n"):
        found = read("box.mbox", (tmp_path / "made").read_bytes().replace(b"\n", line_end))
        assert [(each.id, each.text, each.origin) for each in found] == [
            (f"box:{number}", body, {"message": number}) for number, body in enumerate(bodies, 1)
        ]


def test_a_damaged_message_is_rejected_alone(read):
    damaged = b"From a@example.org Tue Mar 12 09:30:00 2024\nno headers\n\n"
    one, rejection, two = read("a.mbox", mbox(mail("One.")) + damaged + mbox(mail("Two.")))
    assert (one.text, two.text) == ("One.", "Two.") and "no headers" in rejection.reason


def test_in_a_thread_each_signature_belongs_to_its_writer(read, resolver):
    body = (
        "Hi Tom,\n\nOn Mon, 11 Mar 2024 at 10:00, Tom Reed <t@example.org> wrote:\n"
        "> On Sun, 10 Mar 2024 at 09:00, Ann Lowe <a@example.org> wrote:\n"
        ">> I need a boat.\n>\n> I lost an oar.\n\nI have one.\n\n> I can row.\n\n"
        "I know.\n\nBest,\nRuth"
    )
    (document,) = read("a.eml", mail(body).as_bytes())
    chains = resolver.resolve(document).chains
    chain_at = {mention.start: chain.id for chain in chains for mention in chain.mentions}
    voices = ("Ann Lowe", "I need"), ("Tom Reed", "I lost", "I can"), ("I have", "I know", "Ruth")
    found = [{chain_at[body.index(words)] for words in voice} for voice in voices]
    assert list(map(len, found)) == [1, 1, 1] and len(set.union(*found)) == 3


def test_spaces_at_the_ends_of_lines_do_not_leave_the_body_encoded(read):
    written = mail("Zoë left.", cte="base64").as_bytes().replace(b"\n", b" \n")
    assert read("a.eml", written)[0].text == "Zoë left."
