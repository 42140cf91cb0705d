% Loads a researcher's rules from user_input, and asks them what they derive.
% The rules are asserted one by one, since a failed consult would corrupt the machine.

:- use_module(library(charsio)).
:- use_module(library(iso_ext)).
:- use_module(library(lists)).

:- op(600, xfx, $).
:- op(1150, fx, dynamic).
:- op(1150, fx, discontiguous).

:- dynamic(derived/2).
:- dynamic(oyster_document/2).
:- dynamic(oyster_concept/4).
:- dynamic(oyster_label/3).

%! document(?Document)
document(Document) :-
    oyster_document(Document, _).

%! classified(?Document, ?Fact)
%  Fact is one of the document's own classifications Type$Category, by their ids.
classified(Document, Fact) :-
    oyster_document(Document, Facts),
    member(Fact, Facts).

%! a_CxT(?Document, +Literal)
%  As in a model: a classification is at or below Type$Category, where a variable is the top.
a_CxT(Document, Type$Category) :-
    oyster_id(type, Type, HighType),
    oyster_id(category, Category, HighCategory),
    oyster_document(Document, Facts),
    \+ \+ ( member(LowType$LowCategory, Facts),
            oyster_is_a(category, LowCategory, HighCategory),
            oyster_is_a(type, LowType, HighType)
          ).

%! oyster_id(+Kind, @Name, -Id)
oyster_id(Kind, Name, Id) :-
    (   var(Name) -> Id = '_'
    ;   oyster_concept(Name, Kind, _, _) -> Id = Name
    ;   oyster_label(Name, Kind, Id) -> true
    ;   throw(unknown(Kind, Name))
    ).

%! oyster_is_a(+Kind, +Low, +High)
%  Concepts are numbered so that those below High lie in the ranges that its fact lists.
oyster_is_a(Kind, Low, High) :-
    oyster_concept(Low, Kind, Number, _),
    oyster_concept(High, Kind, _, Ranges),
    member(First-Last, Ranges),
    First =< Number,
    Number =< Last.

%! oyster_load(-Outcome, -Text)
%  Reads one term. Outcome is `end`, `more`, or `error` with the reason in Text.
oyster_load(Outcome, Text) :-
    catch(( read_term(user_input, Term, []),
            (   Term == end_of_file -> Outcome = end
            ;   oyster_numerals(Term, Clause),
                oyster_add(Clause),
                Outcome = more
            )
          ),
          Error,
          ( Outcome = error, oyster_text(Error, Text) )).

%! oyster_add(+Clause)
oyster_add((:- Directive)) :-
    !,
    (   oyster_directive(Directive) -> true
    ;   throw(unsupported_directive(Directive))
    ).
oyster_add(Clause) :-
    assertz(Clause).

%! oyster_directive(+Directive)
oyster_directive(op(Priority, Type, Name)) :- op(Priority, Type, Name).
oyster_directive(use_module(library(Name))) :- use_module(library(Name)).
oyster_directive(discontiguous(_)).
oyster_directive(dynamic([])).
oyster_directive(dynamic([First|Rest])) :- oyster_directive(dynamic((First, Rest))).
oyster_directive(dynamic((First, Rest))) :- oyster_directive(dynamic(First)), oyster_directive(dynamic(Rest)).
oyster_directive(dynamic(Name/Arity)) :-
    functor(Head, Name, Arity),
    assertz((Head :- fail)).

%! oyster_numerals(+Term, -Same)
%  13 and '13' are one name, so the rules see only the first.
oyster_numerals(Term, Same) :-
    (   atom(Term),
        atom_chars(Term, [First|Digits]),
        First @>= '0', First @=< '9',
        catch(number_chars(Number, [First|Digits]), _, fail),
        integer(Number), Number < 4294967296,
        number_chars(Number, Plain), Plain == [First|Digits]
    ->  Same = Number
    ;   compound(Term)
    ->  Term =.. [Functor|Arguments],
        maplist(oyster_numerals, Arguments, Sames),
        Same =.. [Functor|Sames]
    ;   Same = Term
    ).

%! oyster_derive(+Document, +Limit, -Outcome, -Text, -Category)
%  Outcome is `fact` for each derived Text$Category, and at last `end`; or `loop`; or `error`.
oyster_derive(Document, Limit, Outcome, Text, Category) :-
    catch(call_with_inference_limit(oyster_facts(Document, Facts), Limit, Result), Error, true),
    !,
    (   nonvar(Error) -> Outcome = error, oyster_text(Error, Text)
    ;   Result == inference_limit_exceeded -> Outcome = loop
    ;   member(Text$Category, Facts), Outcome = fact
    ;   Outcome = end
    ).

%! oyster_facts(+Document, -Facts)
oyster_facts(Document, Facts) :-
    findall(Named, ( derived(Document, Fact), oyster_fact(Fact, Named) ), All),
    sort(All, Facts).

%! oyster_fact(@Fact, -Named)
oyster_fact(Fact, TypeName$CategoryName) :-
    (   nonvar(Fact), Fact = Type$Category,
        oyster_name(Type, TypeName),
        oyster_name(Category, CategoryName)
    ->  true
    ;   throw(type_error('Type$Category', Fact))
    ).

%! oyster_name(@Concept, -Atom)
oyster_name(Concept, '_') :- var(Concept).
oyster_name(Concept, Concept) :- atom(Concept), Concept \== [], Concept \== ''.
oyster_name(Concept, Atom) :- integer(Concept), oyster_text(Concept, Atom).

%! oyster_text(@Term, -Atom)
oyster_text(Term, Atom) :-
    write_term_to_chars(Term, [quoted(true), max_depth(10)], Chars),
    atom_chars(Atom, Chars).
