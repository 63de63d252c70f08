include('sets.ax').

fof(power_is_monotone, lemma, ![A, B]: (subset(A, B) => subset(power(A), power(B))),
    inference(definitions, [status(thm)], [subset_def, power_def, subset_transitive])).

fof(power_of_meet, conjecture, ![A, B]: subset(power(meet(A, B)), power(A))).
