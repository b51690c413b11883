:- model_format(1).
concept(row(smoker)).
target(ill).
attribute(smoker, boolean).
attribute(ill, boolean).
:- model(knn).
model_part(encoder, array([2, 5], '0.0 1.0 0.5 0.0 0.7071067811865475 0.0 2.0 0.5 0.0 0.7071067811865475')).
model_part(cells, array([1, 12], '1 2 1 2 1 2 1 2 1 2 1 2')).
model_part(labels, array([12], '1 2 1 2 1 2 1 2 1 2 1 2')).
model_part(k, array([], '5')).
model_part(index, array([], '0')).
model_part(by_distance, array([], '0')).
