import os

import pytest
from hypothesis import HealthCheck, settings

from tests.builders import make_project

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own settings or caches."""
    monkeypatch.setenv("GESTURE_STUDIO_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def opened(tmp_path):
    with make_project(tmp_path / "talk.gstudio") as project:
        yield project
