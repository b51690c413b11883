% Nearest neighbours: keep the examples, and let the nearest ones vote.

concept(point(x, y)).
example(point(0, 1), red).
example(point(3, 4), blue).
example(point(6, 8), blue).
example(point(9, 12), red).

% With scale(false), distances are those on paper. Two of the nearest three are blue.
?- learn(knn, [k(3), scale(false)]).
?- classify(point(0, 0), Class).
%= Class = blue
?- why(point(0, 0), Reason).
%= Reason = neighbour(point(0, 1), red, 1.0)
%= Reason = neighbour(point(3, 4), blue, 5.0)
%= Reason = neighbour(point(6, 8), blue, 10.0)

% Weighted by one over the squared distance, red has 1 against 1/25 + 1/100.
?- learn(knn, [k(3), scale(false), weighting(distance)]), classify(point(0, 0), Class).
%= Class = red

% An attribute of weight 0 does not count. By x alone, the first example is the nearest.
?- learn(knn, [k(1), attribute_weights([y-0])]), classify(point(1, 12), Class).
%= Class = red
