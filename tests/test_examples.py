"""Every lesson runs, and prints the answers that its `%=` lines promise."""

import pytest

from tests.support.command import EXAMPLES
from tests.support.promises import check_promises


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.cl")), ids=lambda path: path.name)
def test_a_lesson_prints_its_promised_answers(path):
    assert "\n%=" in path.read_text("utf-8")
    check_promises(path)
