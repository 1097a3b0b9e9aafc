import pytest

from coref_transforms import CorefbeamError
from coref_transforms.models import load_model


@pytest.fixture(scope="session")
def accurate():
    model = load_model("accurate")
    try:
        model.whole_encoder()
    except CorefbeamError as error:
        if "at its first use" not in str(error):
            raise
        pytest.skip(str(error))
    return model
