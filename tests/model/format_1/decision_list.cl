:- model_format(1).
concept(row(outlook, temperature, humidity, wind)).
target(play).
attribute(outlook, open([sunny, overcast, rain])).
attribute(temperature, open([hot, mild, cool])).
attribute(humidity, open([high, normal])).
attribute(wind, open([weak, strong])).
attribute(play, open([no, yes])).

:- decision_list(play/2).
play(X, no) :- outlook(X, sunny), humidity(X, high).     % 3 of 3
play(X, yes) :- outlook(X, sunny), humidity(X, normal).  % 2 of 2
play(X, yes) :- outlook(X, overcast).                    % 4 of 4
play(X, yes) :- outlook(X, rain), wind(X, weak).         % 3 of 3
play(X, no) :- outlook(X, rain), wind(X, strong).        % 2 of 2
play(X, no) :- outlook(X, sunny).                        % fallback
play(_, yes).                                            % fallback
