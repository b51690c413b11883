"""Reading files, and saving them whole or not at all."""

import errno
import os
from unittest.mock import patch

import pytest

from conceptlearn.errors import ConceptLearnError
from conceptlearn.files import decode, read_bytes, write_text


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "model.cl").write_text("old.")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "Größe,5 €\n", "a,b\n" * 5000 + "été\n"], ids=len)
def test_text_comes_back_from_each_encoding(text, encoding):
    assert decode(text.encode(encoding), "t.csv") == text


def test_a_misspelt_path_gets_a_suggestion(old):
    with pytest.raises(ConceptLearnError, match=r"no such file\. Did you mean 'model\.cl'"):
        read_bytes(old.with_name("modle.cl"))


def test_a_folder_is_neither_read_nor_replaced(tmp_path):
    with pytest.raises(ConceptLearnError, match="cannot read it"):
        read_bytes(tmp_path)
    with pytest.raises(ConceptLearnError, match="cannot write it"):
        write_text(tmp_path, "new.")


def test_a_save_into_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(ConceptLearnError, match="cannot write it"):
        write_text(tmp_path / "absent" / "model.cl", "new.")


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [
        (OSError(errno.ENOSPC, "No space"), ConceptLearnError),
        (KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_a_failed_or_interrupted_save_leaves_only_the_old_file(step, fault, seen, old):
    with patch(step, side_effect=fault), pytest.raises(seen):
        write_text(old, "new.")
    assert (old.read_text(), os.listdir(old.parent)) == ("old.", ["model.cl"])


def test_text_that_cannot_be_encoded_leaves_the_old_file(old):
    with pytest.raises(ConceptLearnError, match="cannot write it"):
        write_text(old, "\udcff")
    assert old.read_text() == "old."


def test_a_save_keeps_links_and_permissions(old):
    old.chmod(0o600)
    (link := old.with_name("link.cl")).symlink_to(old)
    write_text(link, "größe.\n")
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == ("größe.\n".encode(), 0o600)
    assert link.is_symlink()
