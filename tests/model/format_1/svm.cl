:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(svm).
model_part(encoder, array([3, 5], '0 0 6 6 0.19738550848793068 1 1 0.5 0 0.7071067811865475 1 2 0.5 0 0.7071067811865475')).
model_part(kernel, array([3], '2 0.7500000000000002 3')).
model_part(sides, array([1, 2], '2 1')).
model_part(vectors, array([4, 3], '-1.184313050927584 0.7071067811865475 0 -0.7895420339517227 0.7071067811865475 0 0.7895420339517227 0 0.7071067811865475 1.184313050927584 0 0.7071067811865475')).
model_part(coefficients, array([4, 1], '-0.36537063118755103 -0.7374924392763793 0.7399178052443958 0.36294526521953463')).
model_part(biases, array([1], '-3.9876036896427315e-05')).
model_part(support, array([4, 2], '0 0 0 2 0 3 0 5')).
