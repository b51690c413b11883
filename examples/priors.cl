% Bayes's rule over a version space: the most probable hypothesis is not the best classifier.
% See the table with: conceptlearn worked examples/priors.cl --instance "toy(small, blue)"

concept(toy(size, color)).
attribute(size, [small, large]).
attribute(color, [red, blue]).
pos(toy(small, red)).
neg(toy(large, blue)).

% What we believed before the examples. Any other hypothesis has the prior 0.
prior(toy(small, _), 0.2).
prior(toy(_, red), 0.15).
prior(toy(small, red), 0.15).
prior(toy(_, _), 0.5).

% The negative example rules out the favourite, and the others share its probability.
?- learn(candidate_elimination).
?- map_hypothesis(H), posterior(H, P).
%= H = toy(small, _), P = 0.4

% That hypothesis covers a small blue toy. The other two do not, and together they outweigh it.
?- probability(toy(small, blue), positive, P), bayes_optimal(toy(small, blue), Class).
%= P = 0.4, Class = negative
