import pytest

torch = pytest.importorskip("torch", reason="training needs the `train` extra")

from coref_transforms.training.encoder.adapters import Adapted  # noqa: E402
from coref_transforms.training.encoder.bfloat16 import in_bfloat16  # noqa: E402


def outputs_and_gradients(layer, values, lowered):
    layer.zero_grad()
    with in_bfloat16(values.device, lowered):
        hidden = layer(values)
        outputs = hidden @ hidden.transpose(1, 2)
    outputs.float().square().sum().backward()
    return [outputs.float(), *(p.grad.clone() for p in layer.parameters() if p.requires_grad)]


@pytest.mark.parametrize("rows", [0, 1, 128, 129])
@pytest.mark.parametrize("adapted", [False, True])
def test_padded_rows_reach_no_output_and_no_gradient(monkeypatch, rows, adapted):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    torch.manual_seed(rows)
    layer = torch.nn.Linear(16, 8)
    if adapted:
        layer = Adapted(layer, 4).eval()
        torch.nn.init.normal_(layer.up)
    values = torch.randn(2, rows, 16)
    exact, lowered = (outputs_and_gradients(layer, values, each) for each in (False, True))
    for wanted, found in zip(exact, lowered, strict=True):
        assert found.shape == wanted.shape
        assert (found - wanted).norm() <= 0.03 * wanted.norm()
