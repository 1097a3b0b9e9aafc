import pytest

FIRST = "Nora Vance kept the lighthouse for eleven years, and she never missed a night."
SECOND = "Her brother painted the kitchen yellow, because he had some paint left over."
BODY = f"<p>{FIRST}</p><p>{SECOND}</p>"
LINKS = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "News", "About us"))


@pytest.mark.parametrize(
    "page",
    [
        f"<style>p {{}}</style><script>var it = '<p>No.</p>'</script>{BODY}<!-- No. -->",
        f"<nav>Start here</nav>{BODY}<footer>All rights reserved.</footer>",
        f"<ul>{LINKS}</ul>{BODY}",
        f"<header>The Gull Times</header><main>{BODY}</main><div>Call us today.</div>",
        f'<div class="cookie-banner">We use cookies.</div><article>{BODY}</article>',
        f'<div class="has-sidebar">{BODY}</div><div id="sidebar">Most read today.</div>',
        f"<form>{BODY}</form>",
        f'{BODY}<p hidden>No.</p><p style="display: none">No.</p>',
        f'<article>{BODY}</article><section id="comments"><p>First!</p></section>',
        f"<div>{FIRST}<br><br>{SECOND}</div>",
        f"<P>{FIRST.replace(' ', chr(10) + '  ')}<P>{SECOND}",
        f"<html><head><title/></head><body>{'<div>' * 3000}{BODY}</body></html>",
    ],
    ids=lambda page: page[:20],
)
def test_only_the_main_text_is_kept(read, page):
    assert read("a.html", page)[0].text == f"{FIRST}\n\n{SECOND}"


def test_a_word_that_a_tag_splits_stays_one_word(read):
    page = '<p><b>N</b>ora<sup><a href="#1">1</a></sup> <i>V</i>an<wbr>ce&rsquo;s light&shy;house'
    assert read("a.html", page)[0].text == "Nora Vance’s lighthouse"
    assert read("a.html", "<table><tr><td>one<td>two</table>")[0].text == "one\n\ntwo"


def test_a_declared_encoding_is_used_and_named(read):
    (page,) = read("a.html", '<meta charset="iso-8859-2"><p>Wałęsa</p>'.encode("iso-8859-2"))
    assert (page.text, page.warnings) == ("Wałęsa", ["encoding_iso8859-2"])
    assert read("a.html", '<meta charset="iso-8859-1"><p>Zoë</p>')[0].text == "Zoë"


def test_a_headings_link_to_itself_is_no_text(read):
    assert read("a.html", '<h1>Usage<a href="#usage">#</a></h1><p>C#')[0].text == "Usage\n\nC#"
