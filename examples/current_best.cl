% Current-best-hypothesis search (Russell and Norvig, chapter 19): keep one hypothesis, and mend it.
%
% A false negative generalizes it, and a false positive specializes it. For each step:
% conceptlearn worked current_best.cl

concept(visit(alternate, patrons, hungry, friday)).

pos(visit(yes, some, yes, no)).
neg(visit(yes, full, yes, no)).
pos(visit(no,  some, no,  no)).
pos(visit(yes, full, yes, yes)).
neg(visit(yes, full, no,  yes)).

?- learn(current_best).

?- classify(visit(no, some, yes, yes), Wait).
%= Wait = positive
