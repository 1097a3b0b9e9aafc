"""Reading and writing the file formats."""

from pathlib import Path

from coref_transforms.formats.conll import parse_conll
from coref_transforms.formats.conllu import parse_conllu
from coref_transforms.formats.records import RawRecord, ReadOptions
from coref_transforms.formats.splitting import split_conll, split_conllu


def read_documents(url, options=ReadOptions()):
    path = Path(url)
    split, parse = (split_conllu, parse_conllu) if path.suffix == ".conllu" else (split_conll, parse_conll)
    with open(path, encoding="utf-8") as lines:
        for raw in split(lines, str(url), path.stem):
            document = parse(raw, raw.content)
            document.source, document.place = raw.source, raw.place
            yield document
