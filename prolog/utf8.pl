% This file is UTF-8, but SWI-Prolog would read it in the locale's encoding. No
% directive for that is portable, so the next fact has SWI-Prolog switch as it loads.
term_expansion(oyster_text(Encoding), _) :-
    catch(( prolog_load_context(stream, Stream),
            set_stream(Stream, encoding(Encoding))
          ), _, true),
    fail.
oyster_text(utf8).
