% EnjoySport (Mitchell, Machine Learning, 1997, chapter 2): on which days is the sport enjoyable?
%
% Four examples leave several hypotheses, yet these agree about many days that nobody has seen.

concept(day(sky, air, humidity, wind, water, forecast)).
attribute(sky, [sunny, cloudy, rainy]).
attribute(air, [warm, cold]).
attribute(humidity, [normal, high]).
attribute(wind, [strong, weak]).
attribute(water, [warm, cool]).
attribute(forecast, [same, change]).

pos(day(sunny, warm, normal, strong, warm, same)).
pos(day(sunny, warm, high, strong, warm, same)).
neg(day(rainy, cold, high, strong, warm, change)).
pos(day(sunny, warm, high, strong, cool, change)).

% Find-S gives one hypothesis, and cannot tell whether it is the only one.
?- learn(find_s), specific(H).
%= H = day(sunny, warm, _, strong, _, _)

% Candidate elimination gives them all.
?- learn(candidate_elimination).

% Every hypothesis covers the first day, none covers the second, and they split on the third.
?- classify(day(sunny, warm, normal, strong, cool, change), Class).
%= Class = positive
?- classify(day(rainy, cold, normal, weak, warm, same), Class).
%= Class = negative
?- classify(day(sunny, warm, normal, weak, warm, same), Class).
%= Class = unknown
