:- model_format(1).
is_a(brick, block).
is_a(wedge, block).

% The examples that decide the model. Other positives would change nothing.
example((arch(s1) :- top(s1, t1), shape(t1, brick), holds(a1, t1), holds(b1, t1), apart(a1, b1)), positive).
example((arch(s2) :- top(s2, t2), shape(t2, brick), apart(a2, b2)), negative).
example((arch(s3) :- top(s3, t3), shape(t3, brick), holds(a3, t3), holds(b3, t3), touch(a3, b3)), negative).
example((arch(s4) :- top(s4, t4), shape(t4, wedge), holds(a4, t4), holds(b4, t4), apart(a4, b4)), positive).
:- learn(candidate_elimination).
