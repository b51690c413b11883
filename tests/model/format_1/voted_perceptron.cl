:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(voted_perceptron).
model_part(encoder, array([3, 5], '0 0 6 6 0.19738550848793068 1 1 0.5 0 0.7071067811865475 1 2 0.5 0 0.7071067811865475')).
model_part(vectors, array([2, 4], '0.7895420339517227 0 0.7071067811865475 1 1.5790840679034455 -0.7071067811865475 0.7071067811865475 0')).
model_part(votes, array([2], '1 119')).
model_part(machine, array([2], '0 0')).
model_part(mistakes, array([1], '2')).
model_part(margins, array([1], '0.9345462125420142')).
model_part(radius, array([], '1.703701089568649')).
