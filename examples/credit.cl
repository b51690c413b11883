% Credit risk (Luger, Artificial Intelligence, chapter 10): a tree with three classes.
%
% Save the model, and take it elsewhere:
%     conceptlearn learn examples/credit.cl --learner id3 -o risk.cl
%     conceptlearn export risk.cl --to prolog

concept(loan(history, debt, collateral, income)).
target(risk).
attribute(history, [bad, unknown, good]).
attribute(debt, [low, high]).
attribute(collateral, [none, adequate]).
attribute(income, ['0-15k', '15-35k', '35k+']).

example(loan(bad,     high, none,     '0-15k'),  high).
example(loan(unknown, high, none,     '15-35k'), high).
example(loan(unknown, low,  none,     '15-35k'), moderate).
example(loan(unknown, low,  none,     '0-15k'),  high).
example(loan(unknown, low,  none,     '35k+'),   low).
example(loan(unknown, low,  adequate, '35k+'),   low).
example(loan(bad,     low,  none,     '0-15k'),  high).
example(loan(bad,     low,  adequate, '35k+'),   moderate).
example(loan(good,    low,  none,     '35k+'),   low).
example(loan(good,    high, adequate, '35k+'),   low).
example(loan(good,    high, none,     '0-15k'),  high).
example(loan(good,    high, none,     '15-35k'), moderate).
example(loan(good,    high, none,     '35k+'),   low).
example(loan(bad,     high, none,     '15-35k'), high).

?- learn(id3).

% The tree gets every example right, and never asks about collateral.
?- example(Loan, Risk), \+ risk(Loan, Risk).
%= false
?- risk(loan(bad, high, ?, '35k+'), Risk).
%= Risk = moderate
