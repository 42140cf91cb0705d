% Asks a task's rules, which have been rewritten so that they call only pure built-ins.

:- use_module(library(iso_ext)).

%! outcome(+Calls, +Limit, -Outcome)
%  The program defines goal(Call, Goal). A query with variables of its own would be slow.
%  For each goal, Outcome is answer(Instance) for each of its distinct answers, or
%  `error`. It is `loop` for the first that takes over Limit inferences, and the last.
outcome(Calls, Limit, Outcome) :-
    among(Call, Calls),
    goal(Call, Goal),
    once(catch(call_with_inference_limit(findall(Goal, Goal, All), Limit, Result), _, Result = error)),
    (   Result == inference_limit_exceeded -> !, Outcome = loop
    ;   Result == error -> Outcome = error
    ;   sort(All, Instances),
        among(Instance, Instances),
        ( is_plain(Instance) -> Outcome = answer(Instance) ; Outcome = error )
    ).

%! is_plain(@Term)
%  It is ground, and its lists end. The engine cannot hand other lists over.
is_plain(Term) :-
    nonvar(Term),
    (   Term = [First|Rest] -> is_plain(First), nonvar(Rest), ( Rest = [] ; Rest = [_|_] ), is_plain(Rest)
    ;   compound(Term) -> Term =.. [_|Arguments], is_plain(Arguments)
    ;   true
    ).

among(X, [X|_]).
among(X, [_|Xs]) :- among(X, Xs).
