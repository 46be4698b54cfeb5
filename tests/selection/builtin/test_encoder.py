import os
import subprocess
import sys

import pytest

from gesture_studio.selection.builtin.encoder import FOLDER_VARIABLE, encoder_files
from tests.builders import studio
from tests.hub_server import hub

pytestmark = pytest.mark.usefixtures("with_encoder")


@pytest.fixture
def bare_computer(tmp_path):
    """The environment of a computer with no encoder, whose hub is at the given address."""
    own = {name: value for name, value in os.environ.items() if name != FOLDER_VARIABLE}
    return lambda url: own | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0"}


def uses_encoder(environment):
    performed = studio("perform", stdin="We move forward.\n", env=environment)
    assert '"Progress"' in performed.stdout
    return "encoder is not installed" not in performed.stderr


def test_the_encoder_is_downloaded_once_and_the_hub_is_never_asked_again(bare_computer):
    with hub(encoder_files()) as (url, asked):
        assert not uses_encoder(bare_computer(url))
        assert asked == []
        assert studio("download", env=bare_computer(url)).returncode == 0
        asked.clear()
        assert studio("download", env=bare_computer(url)).returncode == 0
        assert uses_encoder(bare_computer(url))
        assert asked == []


def test_a_download_reports_progress_and_can_be_cancelled(bare_computer):
    script = """
from gesture_studio.domain.errors import Cancelled
from gesture_studio.selection.builtin import encoder
def progress(done, total):
    if total > 20_000_000 and 0 < done < total:
        raise Cancelled
try:
    encoder.download_encoder(progress)
except Cancelled:
    print("cancelled", encoder.encoder_installed())
"""
    with hub(encoder_files()) as (url, _):
        done = subprocess.run([sys.executable, "-c", script], env=bare_computer(url), capture_output=True, text=True)
    assert done.stdout == "cancelled False\n"


def test_a_refused_download_gives_one_plain_message(bare_computer):
    with hub([]) as (url, _):
        refused = studio("download", env=bare_computer(url))
    assert refused.returncode == 2
    assert "Cannot download the encoder" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_the_encoder_can_be_taken_from_a_folder(bare_computer):
    with hub([]) as (url, asked):
        assert studio("download", "--from", encoder_files()[0].parent, env=bare_computer(url)).returncode == 0
        assert uses_encoder(bare_computer(url))
    assert asked == []


@pytest.mark.parametrize(("files", "message"), [((), "does not hold"), (("onnx/model_quantized.onnx",), "damaged")])
def test_a_folder_without_a_good_encoder_is_refused(tmp_path, monkeypatch, files, message):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "tokenizer.json").write_bytes(encoder_files()[0].read_bytes())
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    for name in files:
        (tmp_path / name).write_bytes(b"cut short")
    refused = studio("download", "--from", tmp_path)
    assert refused.returncode == 2
    assert message in refused.stderr
