from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.planning import plan_documents, read_staged
from schemas.document import Document


def documents(sizes):
    return [Document(f"d{number}", "word " * size) for number, size in enumerate(sizes)]


@settings(max_examples=30)
@given(st.lists(st.integers(0, 900), max_size=60))
def test_shards_hold_every_document_once_and_stay_near_their_size(tmp_path_factory, sizes):
    folder = OutputFolder(str(tmp_path_factory.mktemp("plan")))
    shards = plan_documents(documents(sizes), folder, (), 400).shards
    staged = [read_staged(folder, shard) for shard in shards]
    assert [each for own in staged for each in own] == documents(sizes)
    assert all(
        shard.words <= 600 or len(own) == 1 for shard, own in zip(shards, staged, strict=True)
    )


def test_an_insertion_changes_few_shards(tmp_path):
    folder, before = OutputFolder(str(tmp_path)), documents([20] * 2000)
    after = [*before[:500], Document("new", "text"), *before[500:]]
    old, new = (
        {shard.name for shard in plan_documents(each, folder, (), 1000).shards}
        for each in (before, after)
    )
    assert len(old) > 50 and 1 <= len(new - old) <= 4


def test_equal_shards_get_different_names(tmp_path):
    shards = plan_documents(
        [Document("same", "word " * 50)] * 5, OutputFolder(str(tmp_path)), (), 10
    ).shards
    assert len({shard.name for shard in shards}) == 5


def test_a_document_nested_too_deeply_for_a_worker_is_rejected_alone(tmp_path):
    nested = []
    for _ in range(950):
        nested = [nested]
    deep = Document("deep", "text", metadata={"field": nested})
    plan = plan_documents([deep, *documents([3])], OutputFolder(str(tmp_path)), ())
    assert [each.id for each in plan.first_rejections] == ["deep"]
    assert [shard.words for shard in plan.shards] == [3]


def test_huge_fields_beside_short_texts_make_shards_smaller(tmp_path):
    heavy = [Document(str(n), "Hi.", metadata={"html": "x" * 400_000}) for n in range(6)]
    assert len(plan_documents(heavy, OutputFolder(str(tmp_path)), (), 1000).shards) == 6
