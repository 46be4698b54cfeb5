import pytest

from gesture_studio.selection.builtin import encoder


@pytest.fixture
def with_encoder():
    if not encoder.encoder_installed():
        pytest.skip("needs the encoder: gesture-studio download")


@pytest.fixture
def without_encoder(monkeypatch, tmp_path):
    monkeypatch.setenv(encoder.FOLDER_VARIABLE, str(tmp_path / "empty"))


@pytest.fixture(params=["with_encoder", "without_encoder"])
def either_way(request):
    request.getfixturevalue(request.param)
