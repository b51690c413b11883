:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(knn).
model_part(encoder, array([3, 5], '0 0 6 6 0.19738550848793068 1 1 0.5 0 0.7071067811865475 1 2 0.5 0 0.7071067811865475')).
model_part(cells, array([2, 6], '0 1 2 10 11 12 1 1 1 2 2 2')).
model_part(labels, array([6], '1 1 1 2 2 2')).
model_part(k, array([], '3')).
model_part(index, array([], '0')).
model_part(by_distance, array([], '0')).
