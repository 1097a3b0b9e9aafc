import ast
import re

import coref_transforms.decoders  # noqa: F401  (it registers all the features)
from coref_transforms.display.reasons import PLAIN_WORDS, plain_words
from coref_transforms.features.joins import JOIN_FEATURES
from coref_transforms.features.pairs import FEATURES


def rules_in(source):
    """The reasons for ties: those given in a call, and any others in CamelCase beside them."""
    nodes = list(ast.walk(ast.parse(source.read_text("utf-8"))))
    reasons = [
        node.args[-1]
        for node in nodes
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] in ("tie", "tie_all", "Definition")
    ]
    for node in nodes if reasons else ():
        is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_string and (node in reasons or re.fullmatch("([A-Z][a-z]+){2,}", node.value)):
            yield node.value


def test_every_feature_and_rule_has_plain_words(repository):
    sources = (repository / "coref_transforms" / "knowledge").glob("*.py")
    rules = {rule for source in sources for rule in rules_in(source)}
    assert {"Sender", "CompanyName", "DefinedTerm"} < rules
    names = {name.partition("=")[0] for name in (*FEATURES, *JOIN_FEATURES, *rules)}
    missing = sorted(names - PLAIN_WORDS.keys())
    assert not missing, f"add {missing} to coref_transforms/display/reasons.py"


def test_a_value_is_put_in_words_and_a_name_from_elsewhere_stays():
    assert plain_words("Role1=nsubj") == "The earlier mention's role in its sentence: subject"
    assert plain_words("PairType=name-pronoun") == "Their kinds: name, then pronoun"
    assert plain_words("MyFeature") == "MyFeature"
