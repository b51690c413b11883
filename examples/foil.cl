% FOIL: a clause grows by the literal with the highest gain, until it covers no negative.
%
% Only positives are given, so every other pair of people counts as negative: the closed world.
% For the bindings and the gain of each candidate: conceptlearn worked foil.cl

father(bob, sharon).  father(bob, tom).  father(victor, bob).
father(victor, ann).  father(tom, lisa). father(tom, sam).
female(sharon). female(ann). female(lisa).

pos(granddaughter(victor, sharon)).
pos(granddaughter(bob, lisa)).

?- learn(foil, [closed_world(true)]).

% The clause holds for a family that it has not seen.
?- assertz(father(sam, zoe)), assertz(female(zoe)), granddaughter(Who, zoe).
%= Who = tom
