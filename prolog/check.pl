%! covered(+Clauses, +Documents, -Clause, -Document)
%  Enumerates the pairs in which the clause covers the document. In a program
%  under check, each clause is the only one of a user who bears its number.
%  An exception binds Clause to `error`: one that escaped would haunt later queries.
covered(Clauses, Documents, Clause, Document) :-
    catch(covering_pair(Clauses, Documents, Clause, Document), _, Clause = error).

covering_pair(Clauses, Documents, Clause, Document) :-
    one_of(Clause, Clauses),
    (   clause(pinterest(Clause, _, _), _)
    ->  one_of(Document, Documents),
        pinterest(Clause, _, Document)
    ;   one_of(Document, Documents),
        ninterest(Clause, _, Document)
    ).
