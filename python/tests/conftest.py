import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def crops():
    frame = pd.read_csv(ROOT / "fixtures/tables/crops.csv")
    return frame, frame.pop("crop")


@pytest.fixture
def command(monkeypatch):
    """Runs the installed command from the project's root, and returns what it prints."""
    monkeypatch.chdir(ROOT)
    program = Path(sys.executable).with_name("oyster")
    return lambda *words: subprocess.run(
        [program, *words], capture_output=True, check=True
    ).stdout.decode()
