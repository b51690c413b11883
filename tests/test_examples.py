"""Every lesson runs, and prints the answers that its `%=` lines promise."""

import re

import pytest

from tests.support.command import EXAMPLES, run

QUERY = re.compile(r"^(\?-(?s:.*?)\.)[ \t]*(?:%.*)?$((?:\n%=.*)*)", re.MULTILINE)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.cl")), ids=lambda path: path.name)
def test_a_lesson_prints_its_promised_answers(path):
    text = path.read_text("utf-8")
    queries = [(query, re.findall("%= ?(.*)", lines)) for query, lines in QUERY.findall(text)]
    assert sum(len(answers) for _, answers in queries) == text.count("\n%=") > 0

    status, out, err = run("run", path)
    assert status == 0, err
    blocks = re.split(r"^(?=\?-)", out, flags=re.MULTILINE)[1:]
    for (query, answers), block in zip(queries, blocks, strict=True):
        assert block.startswith(query)
        printed = block.removeprefix(query).strip().splitlines()
        if answers:
            assert printed == answers, query
        else:
            assert printed not in ([], ["false"]), query
