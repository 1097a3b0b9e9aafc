"""The package. Beam stages this file to workers."""

import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
INIT = (ROOT / "coref_transforms/__init__.py").read_text(encoding="utf-8")
VERSION = re.findall(r'__version__ = "(.+)"', INIT)[0]
PACKAGES = ("schemas", "coref_transforms", "pipelines")
SPACY = ["spacy>=3.7.5"]
RECIPES = [*SPACY, "pydantic>=2.7"]  # an encoder stores the rules of spaCy's tokenizer
ACCURATE = ["huggingface-hub>=0.34", "safetensors>=0.4.3"]
DOCUMENTS = [
    "pypdfium2>=5",
    "pyspellchecker>=0.8",
    "python-docx>=1.1",
    "selectolax>=0.4",
    "warcio>=1.7.5",
]

setup(
    name="corefbeam",
    version=VERSION,
    description="English coreference resolution for large corpora on ordinary CPUs",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[name + end for name in PACKAGES for end in ("", ".*")]),
    package_data={
        "coref_transforms": ["py.typed"],
        "coref_transforms.display": ["web/*"],
        "coref_transforms.knowledge": ["*.json"],
        "coref_transforms.models": [
            f"{model}/{part}*"
            for model in ("english", "accurate")
            for part in ("", "encoder/", "lexicons/")
        ],
        "schemas": ["py.typed"],
    },
    install_requires=[
        "aiohttp>=3.9",
        "apache-beam>=2.69,<2.79",  # one module uses private parts of its local runner
        "chardet>=7.8",
        "filelock>=3.21",
        "fsspec>=2024.6",
        "grpcio>=1.59",
        "json-stream>=2.5",
        "markdown-it-py>=3",
        "nicknames>=1.0.0",
        "numpy>=1.26",
        "onnxruntime>=1.24.1",
        "ortools>=9.11",
        "protobuf>=3.20.3",
        "psutil>=6",
        "pyarrow>=16",
        "rapidfuzz>=3.9",
        "scipy>=1.11",
        "tenacity>=8.2",
        "tokenizers>=0.20,<1",  # version 1 has another API
        "tqdm>=4.66",
        "xopen[zstd]>=2.0",
    ],
    extras_require={
        "accurate": ACCURATE,
        "documents": DOCUMENTS,
        "spacy": SPACY,
        "train": [
            *RECIPES,
            *ACCURATE,
            "onnx>=1.17",
            "torch>=2.7",
            "transformers>=5",
        ],
        "s3": ["s3fs>=2024.6"],
        "dask": ["apache-beam>=2.71", "dask>=2024.9", "distributed>=2024.9"],
        "test": [
            *DOCUMENTS,
            *RECIPES,
            "duckdb>=1.1",
            "hypothesis>=6.100",
            "ipython>=8",
            "langchain-core>=0.3",
            "langchain-text-splitters>=0.3",
            "mypy>=1.11",
            "pandas>=2",
            "pillow>=10",
            "pyftpdlib>=2.0",
            "pytest>=8",
            "pytest-xdist>=3.5",
            "ruff>=0.8",
            "selenium>=4.20",
            "setuptools>=70.1",
            "udapi>=0.4",
        ],
    },
    entry_points={
        "console_scripts": [
            "corefbeam = pipelines.cli:main",
            "corefbeam-worker = pipelines.worker:main",
        ],
        "spacy_factories": ["corefbeam = coref_transforms.spacy_component:make_component"],
    },
)
