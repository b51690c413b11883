% Searching from specific to general.
%
% S starts with the hypothesis that covers nothing. Each positive example that it misses makes it
% just general enough: a constant that differs becomes _, which stands for any value.
% See every step with: conceptlearn run examples/specific_to_general.cl --trace

concept(obj(size, color, shape)).
attribute(size, [small, large]).
attribute(color, [red, white, blue]).
attribute(shape, [ball, brick, cube]).

pos(obj(small, red, ball)).
pos(obj(small, white, ball)).
pos(obj(large, blue, ball)).

?- learn(specific_to_general).

% Neither size nor color matters: the concept is "ball".
?- specific(H).
%= H = obj(_, _, ball)
