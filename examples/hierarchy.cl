% Climbing a hierarchy.
%
% With is_a facts, a constant need not jump straight to _. It climbs to the lowest node above all
% the values seen. A value may have several parents, and then S may have several members.

concept(animal(kind, habitat)).
attribute(kind, [sparrow, eagle, penguin, bat, dog]).
attribute(habitat, [forest, coast, town]).

is_a(sparrow, bird).  is_a(eagle, bird).   is_a(penguin, bird).
is_a(sparrow, flier). is_a(eagle, flier).  is_a(bat, flier).

pos(animal(sparrow, town)).
pos(animal(eagle, coast)).
neg(animal(dog, town)).

?- learn(candidate_elimination).

% A penguin is a bird that does not fly, so it would tell the two apart.
?- vote(animal(penguin, coast), Yes, All).
%= Yes = 1, All = 2
?- add_example(animal(penguin, coast), negative), specific(H).
%= H = animal(flier, _)

?- generalization(animal(bat, town), climb_hierarchy, H).
%= H = animal(flier, town)
