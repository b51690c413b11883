% Widening intervals: axis-parallel rectangles (Mitchell, Machine Learning, 1997, exercise 2.4).
%
% S is the smallest rectangle around the positives. G has the largest that hold no negative.

concept(point(x, y)).
attribute(x, integer(0, 9)).
attribute(y, integer(0, 9)).

pos(point(4, 4)).  pos(point(5, 3)).  pos(point(6, 5)).
neg(point(1, 3)).  neg(point(2, 6)).  neg(point(5, 1)).  neg(point(5, 8)).  neg(point(9, 4)).

?- learn(candidate_elimination).

?- specific(H).
%= H = (point(A, B) :- A >= 4, A =< 6, B >= 3, B =< 5)

% The best question splits the rectangles evenly, so either answer halves the space.
?- next_query(_Point), vote(_Point, Yes, All).
%= Yes = 21, All = 42

% There are 55 intervals on each axis. How many random examples make every rectangle that fits
% them right 90% of the time, with a probability of 95%?
?- language_size(Formula, Size).
%= Formula = 1 + 55 ** 2, Size = 3026
?- sample_bound(0.1, 0.05, _, Examples).
%= Examples = 111
