% When no conjunction fits.
%
% "Ripe" means red for an apple and yellow for a banana. The version space collapses, says why, and
% says what would fit instead.

concept(fruit(kind, color, size)).

pos(fruit(apple, red, small)).
pos(fruit(banana, yellow, large)).
pos(fruit(apple, red, large)).
neg(fruit(apple, yellow, large)).
neg(fruit(banana, green, small)).
pos(fruit(banana, yellow, small)).

?- learn(candidate_elimination).

?- conflict(Examples).
%= Examples = [pos(fruit(apple, red, small)), pos(fruit(banana, yellow, large)), neg(fruit(apple, yellow, large))]

% Clusters of positives grow only while they cover no negative.
?- learn(disjunctive, [trace(true)]).
?- disjunct(H).
%= H = fruit(apple, red, _)
%= H = fruit(banana, yellow, _)

% With no bias at all nothing collapses, but nothing follows either: every new instance splits the
% hypotheses in half.
?- learn(candidate_elimination, [unbiased(true)]), probability(fruit(apple, green, small), positive, P).
%= P = 0.5
