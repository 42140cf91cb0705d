% In a program under check, each clause is the only one of a user who bears its
% number, and a document is named by its own facts, so none has to be consulted.
document(facts(Facts), Facts).

%! covered(+Cases, -Covers)
%  A case is Head(Clause, Facts). Covers is an integer: 1, and then a 1 or a 0
%  for each case. An atom would do, but each new one slows the machine down.
%  An exception binds it to `error`: one that escaped would haunt later queries.
covered(Cases, Covers) :-
    catch(( digits(Cases, Digits), number_chars(Covers, ['1'|Digits]) ), _, Covers = error).

digits([], []).
digits([Case|Cases], [Digit|Digits]) :-
    ( holds(Case) -> Digit = '1' ; Digit = '0' ),
    digits(Cases, Digits).

holds(pinterest(Clause, Facts)) :- pinterest(Clause, _, facts(Facts)).
holds(ninterest(Clause, Facts)) :- ninterest(Clause, _, facts(Facts)).
