% In a program under check, each clause is the only one of a user who bears its number.

%! covered(+Examples, +Clause, -Covers)
%  Covers is an integer: 1, and then a 1 or a 0 for each example.
%  An exception binds it to `error`: one that escaped would haunt later queries.
covered(Examples, Clause, Covers) :-
    catch(( digits(Examples, Clause, Digits), number_chars(Covers, ['1'|Digits]) ), _, Covers = error).

digits([], _, []).
digits([Example|Examples], Clause, [Digit|Digits]) :-
    ( pinterest(Clause, _, Example) -> Digit = '1' ; Digit = '0' ),
    digits(Examples, Clause, Digits).

