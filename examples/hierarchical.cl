% Hierarchical clustering: merge the two nearest clusters, again and again.
% See each merge with: conceptlearn worked examples/hierarchical.cl --learner hierarchical

concept(town(km)).
example(town(0)).  example(town(1)).  example(town(4)).  example(town(10)).  example(town(12)).

% Single linkage measures between the nearest members. The examples are numbered 1 to 5, and each
% merge takes the next number: 6 is the cluster of 1 and 2.
?- learn(hierarchical, [k(2), linkage(single), scale(false)]).
?- detail(merge(A, B, Distance)).
%= A = 1, B = 2, Distance = 1.0
%= A = 4, B = 5, Distance = 2.0
%= A = 3, B = 6, Distance = 3.0
%= A = 7, B = 8, Distance = 6.0

% k says where the tree is cut. A new town joins the cluster of the nearest example.
?- classify(town(8), Cluster).
%= Cluster = c2

% From the top down, the most scattered cluster is halved until there are k.
?- learn(hierarchical, [k(3), direction(top_down)]).
?- findall(_Cluster, (example(_Town), classify(_Town, _Cluster)), Clusters).
%= Clusters = [c1, c1, c2, c3, c3]
