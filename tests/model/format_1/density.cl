:- model_format(1).
concept(row(x)).
target(y).
attribute(x, numeric).
attribute(y, numeric).
:- model(density).
model_part(encoder, array([1, 5], '0 0 6 0 1')).
model_part(cells, array([1, 6], '0 1 2 10 11 12')).
model_part(labels, array([6], '1 3 5 21 23 25')).
model_part(k, array([], '0')).
model_part(index, array([], '0')).
model_part(width, array([], '2')).
model_part(is_cube, array([], '0')).
