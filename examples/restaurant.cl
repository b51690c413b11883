% The restaurant (Russell and Norvig, Artificial Intelligence: A Modern Approach): wait for a table?
%
% Of ten attributes, the tree needs four. It also has a branch that no example reaches.

concept(visit(alternate, bar, friday, hungry, patrons, price, rain, booked, type, minutes)).
target(wait).
attribute(patrons, [none, some, full]).
attribute(type, [french, italian, thai, burger]).

example(visit(yes, no,  no,  yes, some, high, no,  yes, french,  '0-10'),  yes).
example(visit(yes, no,  no,  yes, full, low,  no,  no,  thai,    '30-60'), no).
example(visit(no,  yes, no,  no,  some, low,  no,  no,  burger,  '0-10'),  yes).
example(visit(yes, no,  yes, yes, full, low,  yes, no,  thai,    '10-30'), yes).
example(visit(yes, no,  yes, no,  full, high, no,  yes, french,  '>60'),   no).
example(visit(no,  yes, no,  yes, some, mid,  yes, yes, italian, '0-10'),  yes).
example(visit(no,  yes, no,  no,  none, low,  yes, no,  burger,  '0-10'),  no).
example(visit(no,  no,  no,  yes, some, mid,  yes, yes, thai,    '0-10'),  yes).
example(visit(no,  yes, yes, no,  full, low,  yes, no,  burger,  '>60'),   no).
example(visit(yes, yes, yes, yes, full, high, no,  yes, italian, '10-30'), no).
example(visit(no,  no,  no,  no,  none, low,  no,  no,  thai,    '0-10'),  no).
example(visit(yes, yes, yes, yes, full, low,  no,  no,  burger,  '30-60'), yes).

% The number of patrons tells much, and the type of food nothing at all.
?- gain(patrons, _Bits), Millibits is round(1000 * _Bits).
%= Millibits = 541
?- gain(type, Bits).
%= Bits = 0.0

?- learn(id3).

% Nobody was hungry at a full French restaurant, so that leaf takes its parent's majority.
?- wait(visit(yes, no, no, yes, full, high, no, yes, french, '10-30'), Answer).
%= Answer = yes
