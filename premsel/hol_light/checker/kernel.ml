(* The bridge's HOL Light part: exporting terms, capturing goals and trying tactics.
   It is loaded right after tactics.ml, so nothing that a library rebinds can reach it.
   Each answer is one line of JSON. See terms.py for the format of a term. *)

Premsel_bridge.note_files_used();;

module Premsel = struct
  let say = Buffer.add_string Premsel_bridge.reply

  let say_string text =
    say "\"";
    String.iter
      (fun c -> if c < ' ' || c > '~' || c = '\034' || c = '\092'
                then say (Printf.sprintf "\\u%04x" (Char.code c))
                else Buffer.add_char Premsel_bridge.reply c)
      text;
    say "\""

  let say_list say_item items =
    say "[";
    List.iteri (fun place item -> if place > 0 then say ","; say_item item) items;
    say "]"

  let say_term whole =
    let numbers = Hashtbl.create 64 and types = ref [] in
    let rec number ty =
      try Hashtbl.find numbers ty with Not_found ->
        let arguments = match ty with Tyvar _ -> [] | Tyapp(_,tys) -> map number tys in
        let fresh = string_of_int (Hashtbl.length numbers) in
        Hashtbl.add numbers ty fresh; types := (ty,arguments) :: !types; fresh in
    let leaf tag name ty = say tag; say_string name; say ","; say (number ty); say "]" in
    let rec term tm =
      match tm with
        Const(name,ty) -> leaf "[0," name ty
      | Var(name,ty) -> leaf "[1," name ty
      | Abs(v,body) -> say "[2,"; term v; say ","; term body; say "]"
      | Comb(_,_) -> say "[3"; spine tm; say "]"
    and spine tm =
      match tm with Comb(f,x) -> spine f; say ","; term x | _ -> say ","; term tm in
    let say_type (ty,arguments) =
      match ty with
        Tyvar name -> say_string name
      | Tyapp(name,_) -> say "["; say_string name; do_list (fun n -> say ","; say n) arguments; say "]" in
    say "["; term whole; say ","; say_list say_type (rev !types); say "]"

  let export is_printed =
    do_list (fun th ->
      if hyp th <> [] then say "null" else
        (say "["; say_term (concl th); say ",";
         say_string (if is_printed then string_of_term (concl th) else ""); say "]");
      say "\n")

  (* Says the ways of printing a term that the parser reads back as that term. *)
  let say_spellings tm =
    let typed text ty = "(" ^ text ^ ":" ^ string_of_type ty ^ ")" in
    let annotate v = let name,ty = dest_var v in mk_var(typed name ty,ty),v in
    let bare = string_of_term tm and annotated = string_of_term (vsubst (map annotate (frees tm)) tm) in
    let with_type text = text ^ ":" ^ string_of_type (type_of tm) in
    let reads_back text = try aconv (parse_term text) tm with _ -> false in
    say_list say_string
      (filter reads_back [bare; with_type bare; annotated; with_type ("(" ^ annotated ^ ")")])

  (* Stands for `prove` where a library's proof is skipped. *)
  let assume (statement,()) = new_axiom statement

  exception Finished
  let last prover goal = let (_:thm) = prover goal in (raise Finished:thm)

  let holes_passed = ref 0
  let pass g = incr holes_passed; CHEAT_TAC g

  let captured = ref ([]:goal list)
  let capture g = captured := !captured @ [g]; pass g

  (* The number of axioms that did not come from passing a hole. *)
  let say_axioms () = say (string_of_int (length (axioms()) - !holes_passed))

  let say_goals goals =
    let say_formula tm = say "["; say_term tm; say ","; say_string (string_of_term tm); say "]" in
    say_list (fun (asl,w) -> say_list say_formula (rev (w :: map (concl o snd) asl))) goals
  let say_captured () = say_goals (!captured)

  (* Captures the subgoals that a tactic leaves of a captured goal, too. *)
  let split number (tactic:tactic) =
    let _,left,_ = tactic (el number !captured) in
    let first = length (!captured) in
    captured := !captured @ left;
    say "["; say (string_of_int first); say ","; say_goals left; say "]"

  (* The tactic comes as a function, so that making it is watched as closely as running it. *)
  let closing (tactic:unit->tactic) ((asl,w) as g) =
    let before = axioms() in
    let _,left,justify = tactic () g in
    if left <> [] then failwith "it leaves subgoals" else
    let th = justify null_inst [] and assumed = flat (map (hyp o snd) asl) in
    if axioms() != before then failwith "it adds an axiom"
    else if aconv (concl th) w && forall (fun h -> exists (aconv h) assumed) (hyp th)
    then ACCEPT_TAC th g else failwith "it proves something else"

  let closed = ref 0
  let watched tactic g = let result = closing tactic g in incr closed; result
  let say_closed () = say (string_of_int (!closed))

  (* Says how long the tactic took to close the captured goals of these numbers, or why it did not. *)
  let attempt seconds numbers tactic =
    let started = Sys.time() in
    let close number = ignore (closing tactic (el number !captured)) in
    say (try Premsel_bridge.within seconds (fun () -> do_list close numbers);
             Printf.sprintf "%f" (Sys.time() -. started)
         with Premsel_bridge.Out_of_time -> "\"timeout\"" | _ -> "\"failed\"")
end;;
