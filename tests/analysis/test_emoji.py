import pytest


@pytest.mark.parametrize("emoji", ["🎉", "✅", "⭐", "❤️", "👍🏽", "🚀🚀"])
@pytest.mark.parametrize("name", ["Ines Okafor", "Ines Okafor, the head of our Leeds office,"])
def test_an_emoji_is_no_part_of_a_name(resolver, emoji, name):
    (chain,) = resolver.resolve(f"{emoji} {name} won on Friday. She was delighted.").chains
    assert chain.name == "Ines Okafor"
    assert {mention.text.split()[0] for mention in chain.mentions} == {"Ines", "She"}
