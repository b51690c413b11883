:- model_format(1).
concept(row(attribute)).
target(ok).
attribute(attribute, open([colour, size])).
attribute(ok, open([yes, no])).

:- decision_list(ok/2).
ok(X, yes) :- attribute(X, colour).  % 6 of 6
ok(_, no).                           % 6 of 6
