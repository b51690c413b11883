% Sequential covering: learn one rule, take away the examples that it covers, and repeat.
%
% For every candidate at each level of the beam: conceptlearn worked sequential_covering.cl

:- data('play_tennis.csv').

% By entropy, any pure rule wins, however few days it covers. The m-estimate asks for evidence.
?- learn(sequential_covering, [beam(2), performance(m_estimate)]).

?- classify(row(sunny, cool, high, strong), Play).
%= Play = no
