% Naive Bayes on PlayTennis (Mitchell, Machine Learning, 1997, section 6.9.1).
%
% A class scores its prior, times the probability of each of the day's values in that class.

concept(day(outlook, temperature, humidity, wind)).
:- data('play_tennis.csv', [target(play)]).

?- learn(naive_bayes, [smoothing(0)]).

% The book's figures: 0.0206 for no, against 0.0053 for yes.
?- why(day(sunny, cool, high, strong), product(Class, P)).
%= Class = no, P = 0.0205714
%= Class = yes, P = 0.00529101

% Three of the five days of no were sunny, and two of the nine days of yes.
?- why(day(sunny, cool, high, strong), factor(Class, outlook = sunny, P)).
%= Class = no, P = 0.6
%= Class = yes, P = 0.222222

% No day of no was overcast, and that one zero overrules all other evidence.
?- why(day(overcast, hot, high, strong), product(no, P)).
%= P = 0.0

% Smoothing adds one to each count, which gives (0 + 1) / (5 + 3). A missing value has no factor.
?- learn(naive_bayes), why(day(overcast, ?, ?, ?), factor(no, Test, P)).
%= Test = (outlook = overcast), P = 0.125
