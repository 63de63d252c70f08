(* Put the cursor on a CHEAT_TAC and run Try ATP, or: premsel prove twice.ml *)

let twice = new_definition `twice (l:A list) = APPEND l l`;;

let MEM_TWICE = prove
 (`!x l:A list. MEM x (twice l) <=> MEM x l`,
  CHEAT_TAC);;

let CARD_INTER_LE = prove
 (`!s t:A->bool. FINITE s ==> CARD(s INTER t) <= CARD s`,
  REPEAT STRIP_TAC THEN CHEAT_TAC);;
