:- model_format(1).
concept(fruit(kind, color, size)).
target(class).
attribute(kind, open([apple, banana])).
attribute(color, open([red, yellow, green])).
attribute(size, open([small, large])).
attribute(class, open([positive, negative])).
positive(positive).

% The examples that decide the model. Other positives would change nothing.
example(fruit(apple, red, small), positive).
example(fruit(banana, yellow, large), positive).
example(fruit(apple, red, large), positive).
example(fruit(apple, yellow, large), negative).
example(fruit(banana, green, small), negative).
example(fruit(banana, yellow, small), positive).
:- learn(disjunctive).
