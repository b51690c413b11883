"""The solver beside SWI-Prolog, and `relational` on generated tasks."""

import random
import tempfile
from pathlib import Path

import conceptlearn as cl
from benchmarks.measure import COMMAND, has, output, seconds, speedup, within

PROGRAM = """
app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
nrev([], []).
nrev([X|Xs], Ys) :- nrev(Xs, Zs), app(Zs, [X], Ys).
reversals(N) :- numlist(1, 40, Xs), ( between(1, N, _), nrev(Xs, _), fail ; true ).

queens(N, Qs) :- numlist(1, N, Rows), place(Rows, [], Qs).
place([], Qs, Qs).
place(Rows, Placed, Qs) :- select(Q, Rows, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Qs).
safe([], _, _).
safe([P|Ps], Q, D) :- Q =\\= P + D, Q =\\= P - D, E is D + 1, safe(Ps, Q, E).
boards(N) :- between(1, N, _), queens(8, _), fail ; true.

tak(X, Y, Z, A) :- X =< Y, !, A = Z.
tak(X, Y, Z, A) :- X1 is X - 1, Y1 is Y - 1, Z1 is Z - 1,
    tak(X1, Y, Z, A1), tak(Y1, Z, X, A2), tak(Z1, X, Y, A3), tak(A1, A2, A3, A).
takeuchi(N) :- between(1, N, _), tak(18, 12, 6, _), fail ; true.

steps(X, N, M) :- ( X =:= 1 -> M = N
    ; ( X mod 2 =:= 0 -> Y is X // 2 ; Y is 3 * X + 1 ), N1 is N + 1, steps(Y, N1, M) ).
collatz(N) :- between(1, N, _), between(1, 1000, X), steps(X, 0, _), fail ; true.

d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(X, X, 1) :- !.
d(_, _, 0).
power(0, x) :- !.
power(N, (x + N) * P) :- M is N - 1, power(M, P).
derivatives(N) :- power(40, P), ( between(1, N, _), d(P, x, Q), d(Q, x, _), fail ; true ).

joins(N) :- between(1, N, _), edge(A, B), edge(B, C), A == C, fail ; true.
timed(Goal) :- statistics(cputime, A), Goal, statistics(cputime, B), T is B - A, print(T).
"""


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if has("swipl"):
            _solver(Path(folder) / "program.pl")
        for task in (trains, noisy_trains, towers, game, evens, ordered):
            (path := Path(folder) / "task.cl").write_text("\n".join(task(random.Random(1))))
            base = cl.load(path)
            learning = seconds(lambda base=base: base.learn("relational"), runs=2)
            whole = seconds(lambda path=path: output(COMMAND, "learn", path), runs=1)
            within(
                f"relational, {task.__name__}: learning {learning:.3f} s, the command", whole, "s"
            )
            print(f"    {len(base.model.clauses)} clauses; {base.model.coverage}")


def _solver(path: Path) -> None:
    draw = random.Random(0).randrange
    edges = "".join(f"edge(n{n}, n{draw(100_000)}).\n" for n in range(100_000))
    jobs = {
        "reversals": 1_000,
        "boards": 5,
        "takeuchi": 5,
        "collatz": 5,
        "derivatives": 20,
        "joins": 1,
    }
    for job, times in jobs.items():
        path.write_text(PROGRAM + edges * (job == "joins"))
        base = cl.load(path)
        ours = seconds(lambda: list(base.query(f"{job}({times})")))  # noqa: B023
        repeated = output("swipl", "-O", "-g", f"timed({job}({20 * times}))", "-t", "halt", path)
        goal = 1 / 50 if job == "reversals" else None
        speedup(job, ours, "SWI-Prolog", float(repeated) / 20, goal)


def trains(draw: random.Random, noise: float = 0.0, count: int = 1_000):
    """A train goes east if it has a car with three wheels, and a long closed one."""
    for train in range(count):
        cars = []
        for car in (f"c{train}_{n}" for n in range(draw.randint(2, 4))):
            kinds = [["short", "long"], ["closed", "open"], ["two_wheels"] * 3 + ["three_wheels"]]
            cars.append({draw.choice(kind) for kind in kinds})
            yield from (
                f"has_car(t{train}, {car}).",
                *(f"{name}({car})." for name in sorted(cars[-1])),
            )
            for load in (f"{car}_{n}" for n in range(draw.randint(0, 3))):
                shape = draw.choice(["round", "square", "pointed"])
                yield f"has_load({car}, {load}). {shape}({load})."
        east = any("three_wheels" in c for c in cars) and any({"long", "closed"} <= c for c in cars)
        yield f"{'pos' if east != (draw.random() < noise) else 'neg'}(east(t{train}))."


def noisy_trains(draw: random.Random):
    return trains(draw, noise=0.1)


def towers(draw: random.Random):
    """Sixty piles of pieces. One counts if a small piece touches a red one."""
    for pile in range(60):
        pieces = {
            f"p{pile}_{n}": (draw.choice(["red", "blue"]), draw.randrange(10)) for n in range(4)
        }
        for piece, (color, size) in pieces.items():
            yield f"piece({pile}, {piece}). {color}({piece}). size({piece}, {size})."
        one, other = draw.sample(list(pieces), 2)
        touching = [(one, other), (other, one)]
        yield from (f"contact({a}, {b})." for a, b in touching)
        counts = any(pieces[a][1] < 5 and pieces[b][0] == "red" for a, b in touching)
        yield f"{'pos' if counts else 'neg'}(counts({pile}))."


def evens(draw: random.Random):
    """The even members of a list, with nothing to go on but what even and odd are."""
    yield "even(N) :- integer(N), 0 is N mod 2. odd(N) :- integer(N), 1 is N mod 2."
    for _ in range(10):
        numbers = [draw.randrange(100) for _ in range(draw.randint(2, 12))]
        yield f"pos(evens({numbers}, {[n for n in numbers if n % 2 == 0]}))."
        yield f"neg(evens({[*numbers, 1]}, {[*numbers, 1]}))."


def ordered(draw: random.Random):
    """Whether a list is in order."""
    yield "head([H|_], H). tail([_|T], T)."
    for _ in range(10):
        numbers = sorted(draw.sample(range(100), draw.randint(2, 30)))
        yield f"pos(ordered({numbers}))."
        n = draw.randrange(len(numbers) - 1)
        numbers[n : n + 2] = numbers[n + 1], numbers[n]
        yield f"neg(ordered({numbers}))."


def game(draw: random.Random):
    """The next score in a game of three moves, each of which beats one other."""
    beats = {"a": "b", "b": "c", "c": "a"}
    yield from (f"beats({move}, {beaten})." for move, beaten in beats.items())
    yield "rival(p, q). rival(q, p). next(0, 1). next(1, 2). next(2, 3)."
    for turn in range(60):
        moves = {player: draw.choice("abc") for player in "pq"}
        for player, rival in ("pq", "qp"):
            score = draw.randrange(3)
            yield f"does(g{turn}, {player}, {moves[player]}). score(g{turn}, {player}, {score})."
            after = score + (beats[moves[player]] == moves[rival])
            yield from (
                f"{'pos' if n == after else 'neg'}(after(g{turn}, {player}, {n}))."
                for n in range(4)
            )
