% Overfitting and reduced-error pruning (Mitchell, Machine Learning, 1997, section 3.7.1).
%
% The days of PlayTennis, and one more with the wrong class. The tree grows a test to fit that day,
% and a validation table shows that the test does harm.
% See each step with:
%   conceptlearn worked examples/pruning.cl --learner id3 --set validation=examples/pruning.csv

concept(day(outlook, temperature, humidity, wind)).
:- data('play_tennis.csv', [target(play)]).
example(day(rain, hot, normal, weak), no).

?- learn(id3), classify(day(rain, hot, high, weak), Answer).
%= Answer = no

% From the bottom up, a test stays only if a leaf would make more errors on the validation table.
?- learn(id3, [validation('pruning.csv')]), classify(day(rain, hot, high, weak), Answer).
%= Answer = yes

% A tree can also be stopped early. Its mixed leaves then print as "no or yes", and predict their
% majority.
?- learn(id3, [max_depth(1), impure_leaves(disjunction)]),
   probability(day(sunny, mild, high, weak), yes, P).
%= P = 0.4
