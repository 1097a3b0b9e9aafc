"""The spaCy component "corefbeam". spaCy imports this module at every start, so it stays light."""

# Annotations are not postponed here: spaCy 3.7 cannot read those of a factory.
from functools import cached_property
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from schemas.document import Document, Tokens

_DEFAULTS = {
    "model": None,
    "scheme": None,
    "decoder": "easy-first",
    "min_confidence": 0.0,
    "prefix": "coref_clusters",
}


class CorefbeamComponent:
    """Puts chain n in `doc.spans[f"{prefix}_{n}"]`, from 1, with its name and type in `attrs`."""

    def __init__(self, prefix: str, **options: Any) -> None:
        self._prefix, self._options = prefix, options

    @cached_property
    def _resolver(self) -> Any:
        from coref_transforms.api import load

        return load(**self._options)

    def __call__(self, doc: Doc) -> Doc:
        tokens = [token for token in doc if not token.is_space]
        starts: list[int] = []
        if doc.has_annotation("SENT_START"):
            sentence_of = [number for number, sentence in enumerate(doc.sents) for _ in sentence]
            own = [sentence_of[token.i] for token in tokens]
            starts = [i for i, number in enumerate(own) if not i or number != own[i - 1]]
        offsets = [(token.idx, token.idx + len(token)) for token in tokens]
        document = Document("", doc.text, Tokens([token.text for token in tokens], offsets, starts))
        for key in list(doc.spans):
            prefix, _, suffix = key.rpartition("_")
            if prefix == self._prefix and suffix.isdecimal():
                del doc.spans[key]
        for chain in self._resolver.resolve(document).chains:
            key = f"{self._prefix}_{chain.id + 1}"
            doc.spans[key] = [
                doc[tokens[mention.token_start].i : tokens[mention.token_end - 1].i + 1]
                for mention in chain.mentions
            ]
            confidences = [mention.confidence for mention in chain.mentions]
            doc.spans[key].attrs.update(name=chain.name, type=chain.type, confidences=confidences)
        return doc


@Language.factory("corefbeam", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    scheme: str | None,
    decoder: str,
    min_confidence: float,
    prefix: str,
) -> CorefbeamComponent:
    return CorefbeamComponent(
        prefix, model=model, scheme=scheme, decoder=decoder, min_confidence=min_confidence
    )
