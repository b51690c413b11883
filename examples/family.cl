% A family tree: learning a recursive program.
%
% No clause of a fixed length reaches every generation, but two short ones do.

parent(ada, ben).   parent(ada, cleo).  parent(ben, dan).   parent(ben, eve).
parent(cleo, finn). parent(dan, gil).   parent(finn, hana). parent(gil, ivy).

pos(ancestor(ada, ben)).  pos(ancestor(ada, eve)).  pos(ancestor(ada, gil)).
pos(ancestor(ada, ivy)).  pos(ancestor(ben, ivy)).  pos(ancestor(cleo, hana)).
pos(ancestor(dan, gil)).

neg(ancestor(ben, ada)).  neg(ancestor(ben, finn)). neg(ancestor(cleo, ivy)).
neg(ancestor(dan, dan)).  neg(ancestor(eve, gil)).  neg(ancestor(gil, ben)).
neg(ancestor(dan, eve)).  neg(ancestor(finn, gil)).

?- learn(relational).

% It answers about pairs that were never examples.
?- setof(_Who, ancestor(_Who, hana), Ancestors).
%= Ancestors = [ada, cleo, finn]
