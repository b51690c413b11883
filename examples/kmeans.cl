% k-means finds clusters in examples that have no class. Rules then make concepts of them.

concept(shop(staff, area)).
example(shop(1, 20)).    example(shop(2, 30)).    example(shop(3, 40)).
example(shop(2, 20)).    example(shop(2, 40)).
example(shop(20, 400)).  example(shop(22, 500)).  example(shop(24, 600)).
example(shop(21, 550)).  example(shop(23, 450)).

% Each iteration gives every example to the nearest centre, and moves each centre to the mean of
% its examples. From a poor start, one is not enough. To see each, run:
%   conceptlearn worked examples/kmeans.cl --learner kmeans --set "start=[[1, 20], [2, 30]]"
?- learn(kmeans, [start([[1, 20], [2, 30]]), iterations(1), scale(false)]).
?- detail(centre(Cluster, Shop)).
%= Cluster = c1, Shop = shop(1.5, 20)
%= Cluster = c2, Shop = shop(14.625, 326.25)

% Without a start, it takes the best of several random ones.
% The clusters are c1 and c2, in the order in which the examples show them.
?- learn(kmeans, [k(2)]).
?- classify(shop(4, 60), Cluster).
%= Cluster = c1

% A centre is a mean, and a representative is the example nearest to it.
?- detail(representative(Cluster, Shop)).
%= Cluster = c1, Shop = shop(2, 30)
%= Cluster = c2, Shop = shop(22, 500)

% Fit rules to the clusters. The fidelity is the share of held-out examples on which they agree.
?- describe_model([names([kiosk, market])], Fidelity).
%= Fidelity = 1.0

% The rules are now the model, and define cluster/2.
?- cluster(shop(30, 700), Kind).
%= Kind = market
