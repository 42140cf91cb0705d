% Every term of model format 1. Each later version must read this file as it stands.
oyster_model(1).
background('rules.pl').

invented(education, any(['cognitive science', 'tutoring systems'])).
invented(ml4um, all(['machine learning', 'user modeling'])).
rejected(any([chess, cooking])).

bias('Ann O\'Neil', -1.4).

pinterest('Ann O\'Neil', research, D) :-
    a_CxT(D, researchpaper$ml4um),
    a_CxT(D, _$education),
    pinned,
    weight(2.3).

ninterest('Ann O\'Neil', 2, D) :-
    a_CxT(D, shop$_),
    borrowed.

pinterest(13, 01, D) :- a_CxT(D, _$(diving+sailing)).
