:- model_format(1).
concept(day(sky, air, humidity, wind, water, forecast)).
target(class).
attribute(sky, [sunny, cloudy, rainy]).
attribute(air, [warm, cold]).
attribute(humidity, [normal, high]).
attribute(wind, [strong, weak]).
attribute(water, [warm, cool]).
attribute(forecast, [same, change]).
attribute(class, open([positive, negative])).
positive(positive).

% The examples that decide the model. Other positives would change nothing.
example(day(sunny, warm, normal, strong, warm, same), positive).
example(day(rainy, cold, high, strong, warm, change), negative).
example(day(sunny, warm, high, strong, cool, change), positive).
:- learn(general_to_specific).
