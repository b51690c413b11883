:- model_format(1).
concept(row(outlook, temperature, humidity, wind)).
target(play).
attribute(outlook, open([sunny, overcast, rain])).
attribute(temperature, open([hot, mild, cool])).
attribute(humidity, open([high, normal])).
attribute(wind, open([weak, strong])).
attribute(play, open([no, yes])).
:- model(forest).
model_part(sizes, array([2, 2], '3 3 3 2')).
model_part(totals, array([6, 2], '5 9 5 5 0 4 5 9 4 3 1 6')).
model_part(class_order, array([2], '0 1')).
model_part(out_of_bag, array([], '0.5')).
model_part(threshold, array([6], '0 0 0 0 0 0')).
model_part(attribute, array([6], '0 -1 -1 2 -1 -1')).
model_part(parent, array([6], '-1 0 0 -1 0 0')).
model_part(first_child, array([6], '1 0 0 1 0 0')).
model_part(children, array([6], '2 0 0 2 0 0')).
model_part(default, array([6], '-1 0 0 -1 0 0')).
model_part(first_branch, array([6], '0 0 0 0 0 0')).
model_part(branches, array([6], '3 0 0 2 0 0')).
model_part(code, array([5], '1 2 3 1 2')).
model_part(child, array([5], '0 1 0 0 1')).
