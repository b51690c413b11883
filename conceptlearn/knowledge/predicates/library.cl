% Library predicates. A program may define its own under any of these names.

not(Goal) :- \+ Goal.
ignore(Goal) :- ( Goal -> true ; true ).
forall(Condition, Action) :- \+ ( Condition, \+ Action ).
repeat.
repeat :- repeat.
initialization(Goal) :- call(Goal).
findall(X, Goal, All, Tail) :- findall(X, Goal, Found), append(Found, Tail, All).

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
append([], []).
append([Xs|Lists], All) :- append(Xs, Rest, All), append(Lists, Rest).

% Looking one item ahead leaves no choice behind the last one.
member(X, [Y|Ys]) :- '$member'(Ys, X, Y).
'$member'(_, X, X).
'$member'([Y|Ys], X, _) :- '$member'(Ys, X, Y).
memberchk(X, Xs) :- member(X, Xs), !.
is_list(Xs) :- nonvar(Xs), '$is_list'(Xs).
'$is_list'([]).
'$is_list'([_|Xs]) :- nonvar(Xs), '$is_list'(Xs).

reverse(Xs, Ys) :- '$reverse'(Xs, [], Ys).
'$reverse'([], Ys, Ys).
'$reverse'([X|Xs], Done, Ys) :- '$reverse'(Xs, [X|Done], Ys).

last([X|Xs], Last) :- '$last'(Xs, X, Last).
'$last'([], Last, Last).
'$last'([X|Xs], _, Last) :- '$last'(Xs, X, Last).

nth0(N, Xs, X) :- '$nth'(0, N, Xs, X).
nth1(N, Xs, X) :- '$nth'(1, N, Xs, X).
'$nth'(First, N, Xs, X) :- var(N), !, '$numbered'(Xs, First, N, X).
'$nth'(First, N, Xs, X) :- Skip is N - First, Skip >= 0, '$skip'(Skip, Xs, [X|_]).
'$numbered'([X|_], N, N, X).
'$numbered'([_|Xs], Here, N, X) :- Next is Here + 1, '$numbered'(Xs, Next, N, X).
'$skip'(0, Xs, Rest) :- !, Xs = Rest.
'$skip'(N, [_|Xs], Rest) :- M is N - 1, '$skip'(M, Xs, Rest).

select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).
selectchk(X, Xs, Ys) :- select(X, Xs, Rest), !, Ys = Rest.
permutation(Xs, Ys) :- same_length(Xs, Ys), '$permutation'(Xs, Ys).
'$permutation'([], []).
'$permutation'(Xs, [Y|Ys]) :- select(Y, Xs, Rest), '$permutation'(Rest, Ys).
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

delete([], _, []).
delete([Y|Ys], X, Zs) :- \+ Y \= X, !, delete(Ys, X, Zs).
delete([Y|Ys], X, [Y|Zs]) :- delete(Ys, X, Zs).

flatten(Nested, Flat) :- '$flatten'(Nested, [], Items), Flat = Items.
'$flatten'(X, Rest, [X|Rest]) :- var(X), !.
'$flatten'([], Rest, Rest) :- !.
'$flatten'([X|Xs], Rest, Items) :- !, '$flatten'(X, Later, Items), '$flatten'(Xs, Rest, Later).
'$flatten'(X, Rest, [X|Rest]).

sum_list(Xs, Sum) :- '$sum'(Xs, 0, Sum).
sumlist(Xs, Sum) :- sum_list(Xs, Sum).
'$sum'([], Sum, Sum).
'$sum'([X|Xs], SoFar, Sum) :- Next is SoFar + X, '$sum'(Xs, Next, Sum).
max_list([X|Xs], Max) :- foldl('$max', Xs, X, Max).
min_list([X|Xs], Min) :- foldl('$min', Xs, X, Min).
'$max'(X, Y, Z) :- Z is max(Y, X).
'$min'(X, Y, Z) :- Z is min(Y, X).
max_member(Max, Xs) :- sort(0, @>=, Xs, [Max|_]).
min_member(Min, Xs) :- sort(0, @=<, Xs, [Min|_]).

list_to_set([], []).
list_to_set([X|Xs], [X|Ys]) :- exclude(==(X), Xs, Rest), list_to_set(Rest, Ys).
subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).
subtract(Xs, Ys, Zs) :- exclude('$among'(Ys), Xs, Zs).
intersection(Xs, Ys, Zs) :- include('$among'(Ys), Xs, Zs).
union(Xs, Ys, Zs) :- subtract(Xs, Ys, New), append(New, Ys, Zs).
'$among'(Xs, X) :- memberchk(X, Xs).

pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).
pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).
foldl(_, [], Result, Result).
foldl(G, [X|Xs], SoFar, Result) :- call(G, X, SoFar, Next), foldl(G, Xs, Next, Result).
include(G, Xs, Kept) :- partition(G, Xs, Kept, _).
exclude(G, Xs, Kept) :- partition(G, Xs, _, Kept).
partition(_, [], [], []).
partition(G, [X|Xs], Yes, No) :- call(G, X), !, Yes = [X|Rest], partition(G, Xs, Rest, No).
partition(G, [X|Xs], Yes, [X|No]) :- partition(G, Xs, Yes, No).
