:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(perceptron).
model_part(encoder, array([3, 5], '0 0 6 6 0.19738550848793068 1 1 0.5 0 0.7071067811865475 1 2 0.5 0 0.7071067811865475')).
model_part(vectors, array([1, 4], '1.5790840679034455 -0.7071067811865475 0.7071067811865475 0')).
model_part(votes, array([1], '1')).
model_part(machine, array([1], '0')).
model_part(mistakes, array([1], '2')).
model_part(margins, array([1], '0.9345462125420142')).
model_part(radius, array([], '1.703701089568649')).
