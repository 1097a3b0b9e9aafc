import pytest


@pytest.fixture(scope="session")
def make_runner(repository):
    for name in ("torch", "transformers", "onnx"):
        pytest.importorskip(name, reason="the train extra is not installed")
    import torch

    from coref_transforms.training.encoder.run import RecipeRunner

    torch.set_num_threads(1)
    return lambda folder: RecipeRunner(repository / "examples", folder / "work", [].append, "cpu")


@pytest.fixture
def runner(make_runner, tmp_path):
    return make_runner(tmp_path)
