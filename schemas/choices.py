"""The named choices that a user has. Where one is the default, it comes first."""

SCHEMES = ("ontonotes", "gum", "litbank")
DECODERS = ("easy-first", "ilp", "pairwise", "best-first", "closest-first", "aggressive-merge")
ILP_STRATEGIES = ("full", "loose-1", "loose-2")

INPUT_FORMATS = (
    *("text", "jsonl", "json", "csv", "tsv", "parquet", "arrow", "conll", "conllu"),
    *("markdown", "html", "pdf", "docx", "epub", "eml", "mbox", "warc"),
)
OUTPUT_FORMATS = ("parquet", "jsonl", "conllu", "conll")

SINGLETONS = ("drop", "keep")
MATCHES = ("exact", "head", "partial")

FEATURE_SETS = ("all", "classic")
LEARNERS = ("perceptron", "imitation")
INSTANCE_METHODS = ("mccarthy-lehnert", "soon", "ng-cardie")
JUDGED_METRICS = ("b_cubed", "muc")
