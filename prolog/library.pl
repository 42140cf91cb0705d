% List and number predicates for the rules of a task that does not define them itself.
% Prolog systems differ in which of these they have, and in whether they must be imported.

member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).

memberchk(X, Xs) :- once(member(X, Xs)).

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

select(X, [X|Xs], Xs).
select(X, [Y|Ys], [Y|Zs]) :- select(X, Ys, Zs).

is_list(Xs) :- nonvar(Xs), ( Xs = [] -> true ; Xs = [_|Rest], is_list(Rest) ).

length([], 0).
length([_|Xs], N) :- ( integer(N) -> N > 0, M is N - 1, length(Xs, M) ; length(Xs, M), N is M + 1 ).

last([X], X).
last([_|Xs], X) :- last(Xs, X).

reverse([], []).
reverse([X|Xs], Zs) :- reverse(Xs, Ys), append(Ys, [X], Zs).

nth0(0, [X|_], X).
nth0(N, [_|Xs], X) :- nth0(M, Xs, X), N is M + 1.

nth1(N, Xs, X) :- nth0(M, Xs, X), N is M + 1.

sum_list([], 0).
sum_list([X|Xs], Sum) :- sum_list(Xs, Rest), Sum is X + Rest.

sumlist(Xs, Sum) :- sum_list(Xs, Sum).

max_list([X], X).
max_list([X|Xs], Max) :- max_list(Xs, Rest), Max is max(X, Rest).

min_list([X], X).
min_list([X|Xs], Min) :- min_list(Xs, Rest), Min is min(X, Rest).

msort(Xs, Sorted) :-
    findall(X-X, member(X, Xs), Pairs),
    keysort(Pairs, Ordered),
    findall(X, member(X-_, Ordered), Sorted).

between(Low, High, X) :- integer(X), !, Low =< X, X =< High.
between(Low, High, X) :- Low =< High, ( X = Low ; Next is Low + 1, between(Next, High, X) ).

succ(X, Y) :- ( integer(X) -> X >= 0, Y is X + 1 ; Y > 0, X is Y - 1 ).
