% One wrong label.
%
% Mail is junk when it comes from a stranger and has a link, but one label here is wrong. That
% empties the version space. Allowing one error brings it back, and names the odd example.

concept(mail(sender, link, length)).
attribute(sender, [friend, stranger]).
attribute(link, [yes, no]).
attribute(length, [short, medium, long]).

pos(mail(stranger, yes, short)).
pos(mail(stranger, yes, long)).
neg(mail(friend, yes, short)).
neg(mail(stranger, no, long)).
pos(mail(friend, no, medium)).
neg(mail(friend, no, short)).
pos(mail(stranger, yes, medium)).
neg(mail(friend, yes, long)).

?- learn(candidate_elimination), status(Status), collapsed_at(Example).
%= Status = collapsed, Example = 5

?- learn(candidate_elimination, [errors(1)]).

?- best_hypothesis(H, Wrong).
%= H = mail(stranger, yes, _), Wrong = [pos(mail(friend, no, medium))]
