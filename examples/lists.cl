% Lists: learning a recursive program that keeps the even numbers.
%
% The background only says what even and odd are. The learner finds the recursion, and takes lists
% apart and builds them by itself.

even(N) :- integer(N), N mod 2 =:= 0.
odd(N) :- integer(N), N mod 2 =:= 1.

pos(evens([1, 2, 3, 4], [2, 4])).
pos(evens([8, 6], [8, 6])).
pos(evens([5, 9, 7], [])).
pos(evens([10, 3, 3, 12, 1], [10, 12])).
pos(evens([7, 14], [14])).

neg(evens([1, 2], [1, 2])).
neg(evens([4, 6], [4])).

?- learn(relational).

% It is an ordinary program, which computes the answer for a list of any length.
?- evens([21, 22, 23, 24, 25, 26, 27, 28], Evens).
%= Evens = [22, 24, 26, 28]
