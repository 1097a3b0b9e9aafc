"""LangChain's splitter chooses the ranges, and corefbeam makes each stand alone.

pip install langchain-text-splitters
python examples/own_splitter.py examples/documents/bakery.txt
"""

import sys
from pathlib import Path

from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from coref_transforms import Annotation, load


def split(annotation: Annotation) -> list[Document]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=250, chunk_overlap=0, add_start_index=True)
    pieces = splitter.create_documents([annotation.text])
    for piece in pieces:
        start = piece.metadata["start_index"]
        chunk = annotation.excerpt(start, start + len(piece.page_content))
        names = (annotation.chains[number].name for number in chunk.chains)
        piece.page_content = chunk.text
        piece.metadata["entities"] = [name for name in names if name]
    return pieces


if __name__ == "__main__":
    for piece in split(load().resolve(Path(sys.argv[1]).read_text(encoding="utf-8"))):
        print(piece.metadata, piece.page_content, sep="\n", end="\n\n")
