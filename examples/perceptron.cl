% The perceptron: at each mistake, add the example to the weights, or subtract it.
% See each mistake with: conceptlearn worked examples/perceptron.cl --learner perceptron

concept(bits(a, b)).
attribute(a, numeric).
attribute(b, numeric).
example(bits(0, 0), off).
example(bits(0, 1), off).
example(bits(1, 0), off).
example(bits(1, 1), on).

% A line separates these examples, so there are at most R^2/delta^2 mistakes. R is the length of
% the longest example, with a 1 for the bias, and delta is the widest margin: the bound is 3 * 17.
?- learn(perceptron, [scale(false), seed(none)]).
?- findall(_Class, (example(_X, _), classify(_X, _Class)), Classes).
%= Classes = [off, off, off, on]

% It ends with 3a + 2b - 4. A score above 0 means on.
?- why(bits(1, 1), Reason).
%= Reason = score(on, 1.0)

% From the weights 0.3 and 0.1 and the bias -0.2, in steps of 0.1, it ends with a tenth of that.
?- learn(perceptron, [start([0.3, 0.1, -0.2]), rate(0.1), scale(false), seed(none)]).
?- why(bits(1, 1), Reason).
%= Reason = score(on, 0.1)

% The voted perceptron keeps every line, with a vote for each example that the line lasted.
% That steadies it where no line fits, as after this wrong example.
?- add_example(bits(3, 3), off).
?- learn(voted_perceptron), classify(bits(0, 0), Class).
%= Class = off
