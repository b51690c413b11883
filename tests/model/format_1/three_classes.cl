:- model_format(1).
concept(row(a)).
target(c).
attribute(a, open([x, y])).
attribute(c, open([p, q, r])).

:- decision_list(c/2).
c(X, p) :- a(X, x).  % 9 of 18; also q: 6, r: 3
c(X, r) :- a(X, y).  % 9 of 12; also q: 3
c(_, r).             % fallback
