"""The clauses that a Prolog export carries, with which it reads a row as we do."""

from conceptlearn.data.schema import MAX_EXACT
from conceptlearn.logic.syntax import Source, read_clauses
from conceptlearn.logic.terms import Indicator, indicator, split_clause

# GNU Prolog takes text as bytes. SWI-Prolog goes by the locale, and in `C` reads only ASCII.
ENCODING = """\
:- if(current_prolog_flag(dialect, swi)).
:- encoding(utf8).
:- setlocale(ctype, Locale, Locale),
    ( Locale == 'C' -> set_stream(user_input, encoding(utf8)) ; true ).
:- endif.
"""
ACCESSORS = """
value(X, Attribute, Wanted) :-
    cell(Attribute, X, Value), Value \\== (?),
    ( \\+ ground(Wanted) -> Wanted = Value
    ; Wanted = {Members} -> is_among(Members, Attribute, Value)
    ; is_among(Wanted, Attribute, Value) ).
missing(X, Attribute) :- cell(Attribute, X, Value), Value == (?).

is_among((First, Rest), Attribute, Value) :- !,
    ( is_among(First, Attribute, Value) -> true ; is_among(Rest, Attribute, Value) ).
is_among(Member, Attribute, Value) :-
    tidy_value(Member, Attribute, Tidy), ( Tidy == Value -> true ; is_below(Value, Member) ).
"""
TIDYING = f"""
% Each value gets one spelling before any rule sees it.
tidy_row(Row, X) :-
    Row =.. [Name|Cells], column_names(Columns),
    tidy_cells(Columns, Cells, Values), X =.. [Name|Values].
tidy_cells([], [], []).
tidy_cells([Column|Columns], [Cell|Cells], [Value|Values]) :-
    ( is_missing_code(Cell) -> Value = (?) ; tidy_value(Cell, Column, Value) ),
    tidy_cells(Columns, Cells, Values).
is_missing_code(Cell) :-
    missing_code(Code), ( number(Code), number(Cell) -> Code =:= Cell ; Code == Cell ).
tidy_value(Cell, Attribute, Value) :-
    ( float(Cell), abs(Cell) =< {MAX_EXACT}.0, Cell =:= truncate(Cell)
    -> Plain is truncate(Cell) ; Plain = Cell ),
    ( ground(Plain), spelling(Plain, Attribute, Listed) -> Value = Listed ; Value = Plain ).
"""
DATES = """
% Dates are compared as text, so a time follows a space, has seconds, and is left out at midnight.
tidy_date(Cell, Date) :-
    atom(Cell), sub_atom(Cell, 0, 10, _, Day), sub_atom(Cell, 11, _, 0, Zoned),
    ( ( Zone = 'Z' ; Zone = '+00:00' ), atom_concat(Time, Zone, Zoned) -> true ; Time = Zoned ),
    ( sub_atom(Time, _, 1, _, Sign), ( Sign == (+) ; Sign == (-) )
    -> throw(error(domain_error(time_in_utc, Cell), _)) ; true ),
    Midnight = '00:00:00.000000', atom_length(Time, Length),
    ( sub_atom(Midnight, Length, _, 0, Zeros) -> atom_concat(Time, Zeros, Full)
    ; sub_atom(Time, 0, 15, _, Full) ),
    ( atom_concat(Short, '.000000', Full) -> true ; Short = Full ),
    ( Full == Midnight -> Date = Day
    ; atom_concat(Day, ' ', Start), atom_concat(Start, Short, Date) ).
"""
DAYS = """
% Calendar days. Years are counted from March, so that a leap day is the last of its year.
days_between(Earlier, Later, Days) :-
    Earlier \\== (?), Later \\== (?),
    iso_day_number(Earlier, First), iso_day_number(Later, Last), Days is Last - First.
iso_day_number(Date, Number) :-
    iso_part(Date, 0, 4, Year), iso_part(Date, 5, 2, Month), iso_part(Date, 8, 2, Day),
    Months is 12 * Year + Month - 3, Y is Months // 12, M is Months mod 12,
    Number is 365 * Y + Y // 4 - Y // 100 + Y // 400 + (153 * M + 2) // 5 + Day.
iso_part(Date, Start, Length, Number) :-
    sub_atom(Date, Start, Length, _, Part), atom_codes(Part, Codes), number_codes(Number, Codes).
"""
SCORING = """
% Each rule counts once, in however many ways it holds.
card_total(0, _, _, 0) :- !.
card_total(Rule, X, For, Total) :-
    Earlier is Rule - 1, card_total(Earlier, X, For, Rest),
    ( card_rule(Rule, X, For, Points) -> Total is Rest + Points ; Total = Rest ).
card_score(X, For, Score) :-
    card_base(For, Base, LogCost), card_unit(Unit), card_size(Rules),
    card_total(Rules, X, For, Total), Score is Base + Unit * Total + LogCost.

% A tie goes to the first class.
card_best([_-Class], Class) :- !.
card_best([A-First, B-Second|Others], Class) :-
    ( A >= B -> card_best([A-First|Others], Class) ; card_best([B-Second|Others], Class) ).
"""
ARITHMETIC = """
% Prologs differ on 4 / 2, 2 ** 2, round(2) and round(2.5). Here they are 2, 4, 2 and 3.
arithmetic(Result is Expression) :- !, evaluated(Expression, Value), Result = Value.
arithmetic(Comparison) :- with_evaluated_arguments(Comparison, Goal), call(Goal).
with_evaluated_arguments(Term, Simple) :-
    Term =.. [Name|Arguments], all_evaluated(Arguments, Values), Simple =.. [Name|Values].
all_evaluated([], []).
all_evaluated([A|As], [V|Vs]) :- evaluated(A, V), all_evaluated(As, Vs).
evaluated(Term, V) :- with_evaluated_arguments(Term, Simple), applied_function(Simple, V).
applied_function(A / B, V) :- integer(A), integer(B), A mod B =:= 0, !, V is A // B.
applied_function(A ** B, V) :- !, applied_function(A ^ B, V).
applied_function(A ^ B, V) :- integer(A), integer(B), abs(A) =:= 1, !, V is A ^ abs(B).
applied_function(A ^ B, V) :- B < 0, !, V is float(A) ** B.
applied_function(integer(A), V) :- !, applied_function(round(A), V).
applied_function(Term, A) :-
    ( Term = round(A) ; Term = truncate(A) ; Term = floor(A) ; Term = ceiling(A) ), integer(A), !.
applied_function(round(A), V) :- !, V is truncate(A) + truncate(2 * float_fractional_part(A)).
applied_function(float_integer_part(A), V) :- !, V is float_integer_part(float(A)).
applied_function(float_fractional_part(A), V) :- !, V is float_fractional_part(float(A)).
applied_function(log(Base, A), V) :- !, V is log(A) / log(Base).
applied_function(log2(A), V) :- !,
    Log is log(A) / log(2), ( 2.0 ** round(Log) =:= A -> V is float(round(Log)) ; V = Log ).
applied_function(Term, V) :- V is Term.
"""


def _defined_in(text: str) -> set[Indicator]:
    heads = (split_clause(sentence.term)[0] for sentence in read_clauses(Source(text, "")))
    return {key for key in map(indicator, heads) if key}


ARITHMETIC_KEYS = _defined_in(ARITHMETIC)
DAYS_KEYS = _defined_in(DAYS)
ROW_KEYS = _defined_in(ACCESSORS + TIDYING + DATES + SCORING) | {
    ("card_base", 3),
    ("card_rule", 4),
    ("card_size", 1),
    ("card_unit", 1),
    ("cell", 3),
    ("column_names", 1),
    ("first_rule", 2),
    ("is_below", 2),
    ("missing_code", 1),
    ("spelling", 3),
}
