:- model_format(1).
concept(row(x, colour)).
target(kind).
attribute(x, numeric).
attribute(colour, open([red, blue])).
attribute(kind, open([a, b])).
:- model(kmeans).
model_part(sizes, array([2], '3 3')).
model_part(encoder, array([3, 5], '0 0 6 6 0.19738550848793068 1 1 0.5 0 0.7071067811865475 1 2 0.5 0 0.7071067811865475')).
model_part(centres, array([2, 3], '-0.9869275424396534 0.7071067811865475 0 0.9869275424396534 0 0.7071067811865475')).
model_part(typical, array([2], '1 4')).
model_part(anchors, array([2, 3], '-0.9869275424396534 0.7071067811865475 0 0.9869275424396534 0 0.7071067811865475')).
model_part(owner, array([2], '0 1')).
model_part(merges, array([0, 4], '')).
