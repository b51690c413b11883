:- model_format(1).
concept(animal(kind, habitat)).
target(class).
attribute(kind, [sparrow, eagle, penguin, bat, dog]).
attribute(habitat, [forest, coast, town]).
attribute(class, open([positive, negative])).
positive(positive).
is_a(sparrow, bird).
is_a(eagle, bird).
is_a(penguin, bird).
is_a(sparrow, flier).
is_a(eagle, flier).
is_a(bat, flier).

% The examples that decide the model. Other positives would change nothing.
example(animal(sparrow, town), positive).
example(animal(eagle, coast), positive).
:- learn(find_s).
