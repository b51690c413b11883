:- model_format(1).
concept(row(smoker)).
target(ill).
attribute(smoker, boolean).
attribute(ill, boolean).

:- decision_list(ill/2).
ill(X, true) :- smoker(X, true).  % 6 of 6
ill(_, false).                    % 6 of 6
