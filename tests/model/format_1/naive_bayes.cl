:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(naive_bayes).
model_part(sizes, array([2], '3 3')).
model_part(figures, array([4, 2], '1 11 0.6666666666666679 0.6666666666666679 3 0 0 3')).
model_part(smoothing, array([], '1')).
