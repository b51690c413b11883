"""SWI-Prolog as an oracle. Without it, the tests that need it skip."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from conceptlearn.logic.terms import String, Struct, Var, subterms

# Terms come back as JSON, so that the reader under test has no part in the expected values.
DUMP = r"""
dump(T) :- term_variables(T, Vs), write('['), part(Vs, T), write('null]'), nl.
part(Vs, T) :- var(T), !, nth0(N, Vs, V), V == T, !, format('["var",~d],', [N]).
part(_, T) :- integer(T), !, format('["int",~d],', [T]).
part(_, T) :- float(T), !, format('["float",~w],', [T]).
part(_, T) :- string(T), !, string_codes(T, Cs), format('["string",~w],', [Cs]).
part(_, T) :- atomic(T), !, codes(T, Cs), format('["atom",~w],', [Cs]).
part(Vs, T) :- compound_name_arguments(T, F, As), codes(F, Cs), length(As, N),
    format('["compound",~w,~d],', [Cs, N]), forall(member(A, As), part(Vs, A)).
codes(T, Cs) :- format(codes(Cs), '~w', [T]).
"""


def run_prolog(program, goal="main"):
    """What a goal prints, once the program has loaded without an error."""
    if not (swipl := shutil.which("swipl")):
        pytest.skip("SWI-Prolog is not installed (Debian: swi-prolog-nox)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.pl")
        path.write_text(f":- encoding(utf8).\n{program}\n", encoding="utf-8")
        goal = f"set_stream(user_output, encoding(utf8)), {goal}"
        command = [swipl, "-q", "-f", "none", "-g", goal, "-t", "halt", str(path)]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=120
        )
    assert done.returncode == 0 and "ERROR" not in done.stderr, done.stderr
    return done.stdout


def prolog_terms(texts, goal="Result = Term", program=""):
    """Read each text as `Term`, run the goal, and give the parts of `Result`: all in one run."""
    facts = "".join(f"text({[ord(char) for char in text]}).\n" for text in texts)
    main = f"""main :- forall(text(Cs), (string_codes(S, Cs),
        (catch(term_string(Term, S), _, fail) -> {goal} ; Result = syntax_error), dump(Result)))."""
    lines = run_prolog(f"{program}\n{DUMP}{facts}{main}").splitlines()
    assert len(lines) == len(texts)
    return [[tuple(map(_decoded, part)) for part in json.loads(line)[:-1]] for line in lines]


def _decoded(field):
    return "".join(map(chr, field)) if isinstance(field, list) else field


def parts(term):
    """A term in the flat form of `prolog_terms`, which is equal exactly for variants."""
    numbers = {}

    def describe(part):
        if type(part) is Var:
            return "var", numbers.setdefault(part, len(numbers))
        if type(part) is Struct:
            return "compound", part.name, len(part.args)
        if type(part) is String:
            return "string", part.text
        return {str: "atom", int: "int", float: "float"}[type(part)], part

    return [describe(part) for part in subterms(term)]
