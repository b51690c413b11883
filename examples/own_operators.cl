% Your own generalization operators.
%
% operator(Name, From, To) is one step upward. The learners run it from each value, and treat what
% it gives as nodes of a hierarchy. Nobody has to say how to specialize: that is its inverse.
% A trace names the operator of each step: conceptlearn run examples/own_operators.cl --trace

concept(parcel(grams, code)).
attribute(grams, [50, 100, 400, 900, 2000, 5000]).
attribute(code, [10, 11, 12, 13, 14, 15]).

operator(weigh, Grams, light) :- number(Grams), Grams >= 50, Grams < 1000.
operator(weigh, Grams, heavy) :- number(Grams), Grams >= 1000.
operator(parity, Code, even) :- number(Code), Code < 50, Code mod 2 =:= 0.

pos(parcel(50, 10)).
neg(parcel(2000, 12)).
pos(parcel(900, 14)).

?- learn(candidate_elimination).

?- specific(S), general(G).
%= S = parcel(light, even), G = parcel(light, _)
?- specialization(parcel(heavy, 11), weigh, H).
%= H = parcel(2000, 11)
%= H = parcel(5000, 11)
