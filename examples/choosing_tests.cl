% Which test comes first? (Mitchell, Machine Learning, 1997, sections 3.7.2 and 3.7.3)
%
% Six days, with a temperature in degrees, and a guest who is seldom the same.
% See gain, gain ratio and Gini side by side with:
%   conceptlearn worked examples/choosing_tests.cl --learner id3 --set criterion=gain_ratio

concept(day(guest, temperature)).
target(play).
attribute(temperature, numeric).

example(day(ann, 40), no).
example(day(bob, 48), no).
example(day(cat, 60), yes).
example(day(dan, 72), yes).
example(day(eve, 80), yes).
example(day(ann, 90), no).

% A threshold is worth trying only where the class changes.
?- threshold(temperature, Cut, _Bits), Millibits is round(1000 * _Bits).
%= Cut = 54, Millibits = 459
%= Cut = 85, Millibits = 191

% The guest gains all there is, just by having many values. The gain ratio holds that against it.
?- gain(Attribute, _Bits), gain_ratio(Attribute, _Ratio),
   Millibits is round(1000 * _Bits), Percent is round(100 * _Ratio).
%= Attribute = guest, Millibits = 1000, Percent = 44
%= Attribute = temperature, Millibits = 459, Percent = 50

% So the two criteria disagree about a cold day with Eve.
?- learn(id3), classify(day(eve, 45), Answer).
%= Answer = yes
?- learn(id3, [criterion(gain_ratio)]), classify(day(eve, 45), Answer).
%= Answer = no

% An exercise may also say what to test first.
?- learn(id3, [order([temperature])]), classify(day(eve, 45), Answer).
%= Answer = no
