% ---- Runtime: ISO Prolog, for Scryer, SWI-Prolog and GNU Prolog ----

:- op(600, xfx, $).

% score/3 inspects the clauses, and any of these may have none.
:- dynamic(pinterest/3).
:- dynamic(ninterest/3).
:- dynamic(bias/2).
:- dynamic(invented/2).
:- dynamic(document/2).
:- multifile(document/2).

%! document(?Document, ?Facts)
%  Facts lists the document's classifications as Type$Category, by their ids and
%  with _ for the top. Add your own with assertz/1 or in a second file, which
%  for GNU Prolog must start with the two directives for document/2 above.

%! score(?User, ?Document, -Score)
%  The probability that User likes Document: the logistic function of the bias
%  plus the weights of the clauses that cover it.
score(User, Document, Score) :-
    bias(User, _),
    document(Document, _),
    log_odds(User, Document, LogOdds),
    % Some systems raise an error where exp/1 overflows or underflows.
    Score is 1 / (1 + exp(-(max(-700.0, min(700.0, LogOdds))))).

%! log_odds(+User, +Document, -LogOdds)
log_odds(User, Document, LogOdds) :-
    bias(User, Bias),
    findall(Weight, reason(User, Document, Weight), Weights),
    sum_of_weights(Weights, Bias, LogOdds).

%! reason(+User, +Document, -Weight)
%  Once for each clause of User that covers Document.
reason(User, Document, Weight) :-
    (   clause(pinterest(User, _, Document), Body)
    ;   clause(ninterest(User, _, Document), Body)
    ),
    call(Body),
    body_weight(Body, Weight).

%! body_weight(+Body, -Weight)
body_weight(weight(Weight), Weight).
body_weight((_, Rest), Weight) :-
    body_weight(Rest, Weight).

%! sum_of_weights(+Weights, +Bias, -Sum)
sum_of_weights([], Sum, Sum).
sum_of_weights([Weight|Weights], SoFar, Sum) :-
    Next is SoFar + Weight,
    sum_of_weights(Weights, Next, Sum).

%! weight(+LogOdds)
%  Always true: the last goal of a clause carries its weight.
weight(_).

%! a_CxT(?Document, +Literal)
%  Once for each document with a classification at or below Type$Class.
%  A variable in the literal is the top, and is never bound.
a_CxT(Document, Type$Class) :-
    document(Document, Facts),
    \+ \+ proves(Facts, Type, Class).

%! proves(+Facts, @Type, @Class)
%  Class is the top, a join, a disjunction, an invented category or a category.
proves(Facts, Type, Class) :-
    var(Class),
    !,
    (   var(Type)
    ->  true
    ;   one_of(Sort$_, Facts),
        type_is_a(Sort, Type)
    ).
proves(Facts, Type, Left+Right) :-
    !,
    \+ \+ proves(Facts, Type, Left),
    proves(Facts, Type, Right).
proves(Facts, Type, any(Members)) :-
    !,
    one_of(Member, Members),
    classified(Facts, Type, Member).
proves(Facts, Type, Class) :-
    invented(Class, Disjunction),
    !,
    proves(Facts, Type, Disjunction).
proves(Facts, Type, Category) :-
    classified(Facts, Type, Category).

%! classified(+Facts, @Type, +Category)
%  One and the same fact is at or below both.
classified([Sort$Low|_], Type, Category) :-
    nonvar(Low),
    category_over(Category, Low),
    type_is_a(Sort, Type).
classified([_|Facts], Type, Category) :-
    classified(Facts, Type, Category).

%! type_is_a(@Sort, @Type)
type_is_a(_, Type) :-
    var(Type),
    !.
type_is_a(Sort, Type) :-
    nonvar(Sort),
    type_over(Type, Sort).

%! one_of(?Element, +List)
%  member/2, which not every system has built in and some do not let us define.
one_of(Element, [Element|_]).
one_of(Element, [_|List]) :-
    one_of(Element, List).
