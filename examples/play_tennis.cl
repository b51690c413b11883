% PlayTennis (Mitchell, Machine Learning, 1997, chapter 3), read from a table.
%
% No single conjunction fits these days, but a tree does. At each node, ID3 tests the attribute
% that gains the most information about the class.
% See the gains at every node with: conceptlearn run examples/play_tennis.cl --trace

concept(day(outlook, temperature, humidity, wind)).
:- data('play_tennis.csv', [target(play)]).

% Nine days of yes and five of no take 0.940 bits each to tell apart.
?- entropy(_Bits), Millibits is round(1000 * _Bits).
%= Millibits = 940

% Outlook gains most at the root. On sunny days, humidity gains all that is left.
?- gain(Attribute, _Bits), _Bits > 0.2.
%= Attribute = outlook
?- gain(Attribute, [outlook = sunny], _Bits), _Bits > 0.97.
%= Attribute = humidity

?- learn(id3).

% The clauses are the model, and answer queries at once.
?- play(day(sunny, cool, high, strong), Answer).
%= Answer = no
