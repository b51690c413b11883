% Winston's arch: learning a structure from near misses.
%
% Each example is a clause that describes one scene, so a hypothesis is a conjunction of literals,
% and "more general" means theta-subsumption. S drops literals, turns constants into variables and
% climbs the hierarchy. Each near miss differs from an arch in one way, and so shows what matters.

is_a(brick, block).
is_a(wedge, block).

pos((arch(s1) :- top(s1, t1), shape(t1, brick), holds(a1, t1), holds(b1, t1), apart(a1, b1))).
neg((arch(s2) :- top(s2, t2), shape(t2, brick), apart(a2, b2))).
neg((arch(s3) :- top(s3, t3), shape(t3, brick), holds(a3, t3), holds(b3, t3), touch(a3, b3))).
pos((arch(s4) :- top(s4, t4), shape(t4, wedge), holds(a4, t4), holds(b4, t4), apart(a4, b4))).

?- learn(candidate_elimination).

?- specific(H).
%= H = (arch(A) :- top(A, B), shape(B, block), holds(C, B), holds(D, B), apart(C, D))

% No example has a ball on top, so the hypotheses disagree about it.
?- classify((arch(s) :- top(s, t), shape(t, ball), holds(a, t), holds(b, t), apart(a, b)), Class).
%= Class = unknown
