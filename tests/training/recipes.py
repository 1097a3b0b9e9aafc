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


def write_recipe(folder, name, head, kind="bert", more=""):
    import transformers

    base = folder / kind
    if not base.exists():
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
        config = transformers.AutoConfig.for_model(kind, intermediate_size=128, **sizes)
        transformers.AutoModel.from_config(config).save_pretrained(base)
        tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(BUNDLED_MODEL / "encoder" / "tokenizer.json")
        )
        tokenizer.save_pretrained(base)
    (folder / name).write_text(head + SHAPE.format(base=base, more=more))
    return folder / name
