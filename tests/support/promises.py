"""Programs whose `%=` lines promise the answers to their queries."""

import re

from tests.support.command import run

QUERY = re.compile(r"^(\?-(?s:.*?)\.)[ \t]*(?:%.*)?$((?:\n%=.*)*)", re.MULTILINE)


def check_promises(path):
    """Run a program. A query without a promise must at least succeed."""
    text = path.read_text("utf-8")
    queries = [(query, re.findall("%= ?(.*)", lines)) for query, lines in QUERY.findall(text)]
    assert sum(len(answers) for _, answers in queries) == text.count("\n%="), "a stray %= line"

    status, out, err = run("run", path)
    assert status == 0, err
    blocks = re.split(r"^(?=\?-)", out, flags=re.MULTILINE)[1:]
    for (query, answers), block in zip(queries, blocks, strict=True):
        assert block.startswith(query), block
        printed = block.removeprefix(query).strip().splitlines()
        if answers:
            assert printed == answers, f"{query} printed {printed}, not {answers}"
        else:
            assert printed not in ([], ["false"]), f"{query} failed"
