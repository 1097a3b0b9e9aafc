import ast

from coref_transforms.display.reasons import PLAIN_WORDS, plain_words
from coref_transforms.features.joins import JOIN_FEATURES
from coref_transforms.features.pairs import FEATURES


def rules_in(source):
    """The reasons that are given by name for a tie or a definition."""
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[-1], ast.Constant):
            called = ast.unparse(node.func).rpartition(".")[2]
            if called in ("tie", "tie_all", "Definition"):
                yield node.args[-1].value


def test_every_feature_and_rule_has_plain_words(repository):
    import coref_transforms.decoders  # noqa: F401  (it registers all the features)

    sources = (repository / "coref_transforms" / "knowledge").glob("*.py")
    rules = [rule for source in sources for rule in rules_in(source)]
    names = {name.partition("=")[0] for name in (*FEATURES, *JOIN_FEATURES, *rules)}
    assert not names - PLAIN_WORDS.keys(), "add these to coref_transforms/display/reasons.py"


def test_a_value_is_put_in_words_and_a_name_from_elsewhere_stays():
    assert plain_words("Role1=nsubj") == "The earlier mention's role in its sentence: subject"
    assert plain_words("PairType=name-pronoun") == "Their kinds: name, then pronoun"
    assert plain_words("MyFeature") == "MyFeature"
