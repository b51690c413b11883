:- model_format(1).
concept(row(name, a)).
target(c).
attribute(name, open([n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11])).
attribute(a, open([x, y])).
attribute(c, open([p, q])).
:- model(naive_bayes).
model_part(sizes, array([2], '6 6')).
model_part(figures, array([14, 2], '0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 6 0 0 6')).
model_part(smoothing, array([], '1')).
