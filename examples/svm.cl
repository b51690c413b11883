% Support vector machines: of all the boundaries, take the one with the widest margin.
% See the margin and the support vectors with:
%   conceptlearn draw examples/svm.cl --learner svm --set kernel=linear --set c=1000 -o svm.png

concept(point(x, y)).
example(point(0, 0), low).   example(point(-2, 1), low).
example(point(4, 0), high).  example(point(7, 2), high).

% A high cost c lets no example into the margin. The boundary is x = 2, and only the two examples
% nearest to it hold it in place.
?- learn(svm, [kernel(linear), c(1000), scale(false)]).
?- detail(Detail).
%= Detail = margin(high, low, 2.0)
%= Detail = support_vector(point(0, 0))
%= Detail = support_vector(point(4, 0))

% The score is 0 on the boundary, and 1 at the edge of the margin.
?- why(point(6, 0), Reason).
%= Reason = score(high, low, 2.0)

% With a low example beyond the high ones, no line will do. The radial kernel bends the boundary.
?- add_example(point(12, 3), low).
?- learn(svm, [kernel(radial), c(1000)]).
?- forall(example(_Point, _Class), classify(_Point, _Class)).
%= true
