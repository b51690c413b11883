:- model_format(1).
concept(person(smoker)).
target(class).
attribute(smoker, boolean).
attribute(class, open([ill, well])).
:- model(naive_bayes).
model_part(sizes, array([2], '1 1')).
model_part(figures, array([2, 2], '0 1 1 0')).
model_part(smoothing, array([], '1')).
