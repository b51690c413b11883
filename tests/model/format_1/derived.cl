:- model_format(1).
concept(box(w)).
target(class).
attribute(w, numeric).
attribute(size, [big, small]).
attribute(class, open([yes, no])).
limit(10).
size(box(W), Size) :- limit(L), (W > L -> Size = big ; Size = small).

:- decision_list(class/2).
class(X, yes) :- value(X, size, big).   % 2 of 2
class(X, no) :- value(X, size, small).  % 2 of 2
class(_, yes).                          % fallback
