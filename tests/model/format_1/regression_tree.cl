:- model_format(1).
concept(row(rooms)).
target(price).
attribute(rooms, numeric).
attribute(price, numeric).

:- decision_list(price/2).
price(X, 11) :- rooms(X, Rooms), Rooms =< 4.  % mean of 2
price(X, 32) :- rooms(X, Rooms), Rooms > 4.   % mean of 2
price(_, 21.5).                               % fallback
