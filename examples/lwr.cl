% Locally weighted regression: for each question, fit a line to the examples around it.

concept(at(x)).
target(y).
attribute(y, numeric).

% The examples lie on the parabola y = x * x, which no one line fits.
example(at(0), 0).  example(at(1), 1).  example(at(2), 4).
example(at(3), 9).  example(at(4), 16). example(at(5), 25).

tenths(X, Tenths) :- classify(at(X), Y), Tenths is round(10 * Y).

% At 2.5 the parabola is 6.25. The line through the two nearest examples gives 6.5.
?- learn(lwr, [k(2)]), tenths(2.5, Tenths).
%= Tenths = 65

% All the examples, equally weighted, give the least-squares line: 55 / 6 at its middle.
?- learn(lwr, [k(none)]), tenths(2.5, Tenths).
%= Tenths = 92

% A narrow kernel makes it local again.
?- learn(lwr, [k(none), bandwidth(0.3), scale(false)]), tenths(2.5, Tenths).
%= Tenths = 65
