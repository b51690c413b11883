:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(em).
model_part(sizes, array([2], '3 3')).
model_part(figures, array([4, 2], '1 11 0.6666666666666679 0.6666666666666679 3 8.843674166467782e-58 8.843674166470547e-58 3')).
model_part(correlations, array([0], '')).
model_part(likelihoods, array([4], '-15.55624059653961 -11.456305442126428 -11.456118958263216 -11.456118958263216')).
