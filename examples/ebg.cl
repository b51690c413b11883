% Explanation-based generalization (Mitchell, chapter 11): one example and a theory give a rule.
%
% For the proof and its regression: conceptlearn worked ebg.cl

safe_to_stack(X, Y) :- \+ fragile(Y), lighter(X, Y).
lighter(X, Y) :- weight(X, WX), weight(Y, WY), WX < WY.
weight(X, W) :- volume(X, V), density(X, D), W is V * D.
weight(X, 5) :- type(X, endtable).

type(obj1, box).       volume(obj1, 2).  density(obj1, 0.3).  color(obj1, red).
type(obj2, endtable).  color(obj2, blue).
fragile(vase).

pos(safe_to_stack(obj1, obj2)).

% The rule keeps what the proof needed, and nothing else: the colours are gone.
?- ebg(lighter(obj1, obj2), Rule).
%= Rule = (lighter(A, B) :- volume(A, C), density(A, D), E is C * D, type(B, endtable), E < 5)

?- learn(ebg).
