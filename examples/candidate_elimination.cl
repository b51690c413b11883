% Candidate elimination searches from both ends.
%
% Positive examples push S up, and negative ones push G down. Every hypothesis between them fits
% the examples. When S and G meet, the concept is known.
% See every step with: conceptlearn run examples/candidate_elimination.cl --trace

concept(obj(size, color, shape)).
attribute(size, [small, large]).
attribute(color, [red, white, blue]).
attribute(shape, [ball, brick, cube]).

pos(obj(small, red, ball)).
neg(obj(small, blue, ball)).
pos(obj(large, red, ball)).

?- learn(candidate_elimination).

% Is the concept "red", or "red ball"? The two disagree about a red cube.
?- classify(obj(large, red, cube), Class).
%= Class = unknown

% One more example settles it.
?- add_example(obj(large, red, cube), negative), status(Status), general(H).
%= Status = converged, H = obj(_, red, ball)
