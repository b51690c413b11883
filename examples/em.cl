% Expectation maximization: soft clusters, in which an example belongs to each with a probability.
% See the log-likelihood rise with: conceptlearn run examples/em.cl --trace

concept(fish(length)).
example(fish(9)).   example(fish(10)).  example(fish(11)).
example(fish(19)).  example(fish(20)).  example(fish(21)).

% One iteration from the means 9 and 12. The E step shares each fish between the two Gaussians,
% and the M step fits each to its shares. To see both steps, run:
%   conceptlearn worked examples/em.cl --learner em --set "start=[9, 12]" --set deviation=2
?- learn(em, [start([9, 12]), deviation(2), iterations(1)]), classify(fish(15), Cluster).
%= Cluster = c2

% Numbers get a mixture of Gaussians. Nominal attributes get one of independent attributes.
?- learn(em, [k(2)]).
?- classify(fish(12), Cluster).
%= Cluster = c1

% The two Gaussians are alike, so a fish halfway between them belongs equally to both.
?- why(fish(15), Reason).
%= Reason = membership(c1, 0.5)
%= Reason = membership(c2, 0.5)

% No iteration lowers the log-likelihood.
?- detail(log_likelihood(_N, _Before)), _M is _N + 1, detail(log_likelihood(_M, _After)),
   _After < _Before - 1.0e-9.
%= false
