import pytest


@pytest.fixture
def runner(tmp_path, repository):
    for name in ("torch", "transformers", "onnx"):
        pytest.importorskip(name, reason="the train extra is not installed")
    import torch

    from coref_transforms.training.encoder.run import RecipeRunner

    torch.set_num_threads(1)
    return RecipeRunner(repository / "examples", tmp_path / "work", [].append, "cpu")
