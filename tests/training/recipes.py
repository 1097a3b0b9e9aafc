"""Recipes over a tiny transformer that is made here."""

from coref_transforms.models import BUNDLED_MODEL

SHAPE = """
[shape]
base = "{base}"
link_width = 16
{more}
[sources.gold]
chains = {{ ontonotes = "gold.jsonl" }}
[sources.text]
files = "documents/*.txt"
[dev.gold]
chains = {{ ontonotes = "gold.jsonl" }}
"""


def write_base(folder, kind="bert", layers=2):
    import transformers

    if not folder.exists():
        sizes = {"hidden_size": 32, "num_hidden_layers": layers, "num_attention_heads": 4}
        config = transformers.AutoConfig.for_model(kind, intermediate_size=128, **sizes)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(BUNDLED_MODEL / "encoder" / "tokenizer.json")
        )
        tokenizer.save_pretrained(folder)
    return folder


def write_recipe(folder, name, head, kind="bert", more=""):
    (folder / name).write_text(head + SHAPE.format(base=write_base(folder / kind, kind), more=more))
    return folder / name
