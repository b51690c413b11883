% Searching from general to specific.
%
% G starts with the hypothesis that covers everything. Each negative example splits it into all
% the least specializations that leave that example out, and each positive one weeds them.
% See every step with: conceptlearn run examples/general_to_specific.cl --trace

concept(obj(size, color, shape)).
attribute(size, [small, large]).
attribute(color, [red, white, blue]).
attribute(shape, [ball, brick, cube]).

neg(obj(small, red, brick)).
pos(obj(large, white, ball)).
neg(obj(large, blue, cube)).
pos(obj(small, blue, ball)).

?- learn(general_to_specific).

?- general(H).
%= H = obj(_, _, ball)
