:- model_format(1).
concept(day(sky, air, humidity, wind, water, forecast)).
target(class).
attribute(sky, [sunny, cloudy, rainy]).
attribute(air, [warm, cold]).
attribute(humidity, [normal, high]).
attribute(wind, [strong, weak]).
attribute(water, [warm, cool]).
attribute(forecast, [same, change]).
attribute(class, open([positive, negative, unknown])).

:- decision_list(class/2).
class(X, positive) :-
    sky(X, sunny), air(X, warm), humidity(X, normal), wind(X, strong),
    water(X, warm), forecast(X, same).    % 1 of 1
class(X, positive) :-
    sky(X, sunny), air(X, warm), humidity(X, high), wind(X, strong),
    water(X, warm), forecast(X, same).    % 1 of 1
class(X, negative) :-
    sky(X, rainy), air(X, cold), humidity(X, high), wind(X, strong),
    water(X, warm), forecast(X, change).  % 1 of 1
class(X, positive) :-
    sky(X, sunny), air(X, warm), humidity(X, high), wind(X, strong),
    water(X, cool), forecast(X, change).  % 1 of 1
class(_, unknown).                        % fallback
