from pathlib import Path

import pytest

from conceptlearn.data.readers import delimited


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a new working folder, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="t.csv"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture(params=["by row", "in bulk"])
def either_reader(request, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "BYTES_WORTH_POLARS", 0)
