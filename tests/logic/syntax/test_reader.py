"""The reader builds the terms that SWI-Prolog's does."""

import pytest

from conceptlearn.logic.syntax import read_term
from tests.support.prolog import parts, prolog_terms

TEXTS = r"""
a :- b, c ; d -> e ; \+ f
1 - 2 - 3 * 4 ^ 5 ^ 6
f(- 1, -1, -(1), -(-(1)), - a, 1 -1, 1 - -1, a-(1), +1)
-1 ^ 2 + - a ^ 2
\+ (a, b)
\+(a, b)
a =(b, c)
row(is, mod, dynamic, -, [+, *])
[a, b | T] = [T, [], [_, _ | []]]
{a, b} = '{}'(x)
f(X, Y, X, _, _, _Z, _Z)
f(a :- b, c)
f(0'a, 0'\n, 0''', 0xff, 0o17, 0b101, 1_000, 007)
f(1.5e3, 1.0E-6, 1e10, 123456789012345678901234567890)
f('it''s', 'a\'b', "a""b", 'a""b', '\x41\', '\101\', '\u00e9', '\e\s\t')
f('\U0001F600')
f(a /* b. */, '%', größe, Größe, ?)
dynamic a/1, b/2
a : b : c
a : b / c
a xor b + c
X is 7 mod 2 rem 3 // 4 << 1
""".strip().splitlines()


@pytest.fixture(scope="module")
def expected():
    return dict(zip(TEXTS, prolog_terms(TEXTS), strict=True))


@pytest.mark.parametrize("text", TEXTS)
def test_text_reads_as_in_swi_prolog(text, expected):
    assert parts(read_term(text)) == expected[text]
