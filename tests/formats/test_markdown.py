from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coref_transforms.formats.extractors.markdown import find_markup
from coref_transforms.formats.prose import Prose
from schemas.document import Document

PAGE = """---
author: Nora Vance and her cat
---
# The kite

**Nora Vance** built a [kite](https://example.org/she/it). She flew it, and called `fly(it)`.

```python
for it in kites:
    print(it, "she")
```

    she = next(it)

> She loved it.
"""


def test_code_targets_and_front_matter_give_no_mentions_and_stay_as_written(read, resolver):
    (document,) = read("a.md", PAGE)
    annotation = resolver.resolve(document)
    assert document.text == PAGE
    kept = ["---\nauthor: Nora Vance and her cat\n---", "(https://example.org/she/it)", "`fly(it)`"]
    kept.append(PAGE[PAGE.index("```") : PAGE.index("> She")])
    starts = [mention.start for chain in annotation.chains for mention in chain.mentions]
    assert PAGE.index("She flew") in starts
    for piece in kept:
        assert piece in annotation.resolved_text
        assert not any(0 <= start - PAGE.index(piece) < len(piece) for start in starts)
    assert "Nora Vance flew" in annotation.resolved_text


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("# Title\nNora *sang*.", "Title\n\nNora sang."),
        ("- one\n- two", "one\n\ntwo"),
        ("> Nora\n> sang.", "Nora\nsang."),
        ("See [her][1] ![cat](a.png)now.\n\n[1]: /it", "See her now."),
        ("2 * 3 and snake_case_name", "2 * 3 and snake_case_name"),
        ("Tom &amp; Ann\\!", "Tom & Ann!"),
        ("| a | b |\n|---|---|\n| c | d |", "a\n\nb\n\nc\n\nd"),
        ("One.\r\n\r\n~~~\r\nit\r\n~~~\r\nTwo.", "One.\n\nTwo."),
        ("---\nNora sang.\n\n---\nShe left.", "Nora sang.\n\nShe left."),
    ],
)
def test_the_model_reads_what_a_reader_sees(text, prose):
    assert Prose(Document("", text, markup=find_markup(text))).document.text == prose


PIECES = [*"*_`[]()<>#|\\!&;-~ \n\t\r\0", "it", "    ", "```", "\n\n", "<b>", "&amp;", "http://a.b"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_markup_is_in_order_and_apart(text):
    edges = [0, *(edge for each in find_markup(text) for edge in each[:2]), len(text)]
    assert all(one <= other for one, other in pairwise(edges))
