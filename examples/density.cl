% Density estimates: k of the n examples in a volume V give a density of k / (n * V).

concept(at(x)).
example(at(1)).  example(at(2)).  example(at(3)).  example(at(8)).

thousandths(X, N) :- classify(at(X), Density), N is round(1000 * Density).

% A Parzen window fixes V and counts k. Three examples lie within 2 of x = 2: 3 / (4 * 4).
?- learn(density, [window(cube), width(4)]), classify(at(2), Density).
%= Density = 0.1875

% The nearest-neighbour estimate fixes k and measures V. Two lie within 2.5 of 5.5: 2 / (4 * 5).
?- learn(density, [window(neighbours), k(2)]), thousandths(5.5, N).
%= N = 100

% A Gaussian window is smooth. At 8, only that example's own bell counts: 0.399 / 4.
?- learn(density, [window(gaussian), width(1)]), thousandths(8, N).
%= N = 100
