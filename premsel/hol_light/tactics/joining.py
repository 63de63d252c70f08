"""Makes one text out of the proofs of the subgoals that reach a hole."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from premsel.hol_light.reading.lexer import code_of
from premsel.hol_light.reading.syntax import atoms
from premsel.library.attempt import Proof

_ONE_LIST = re.compile(r"(?:ASM[_ ])?(\w+_TAC)\[([^\[\]]*)\]")
_MOST_ORDERS = 6


def single_tactics(proofs: Sequence[Proof]) -> Iterator[str]:
    """Tactics that may each close every subgoal, the neatest first."""
    texts = list(dict.fromkeys(proof.text for proof in proofs))
    yield from sorted(texts, key=len)
    simple = [match for text in texts if (match := _ONE_LIST.fullmatch(text))]
    if len(simple) == len(texts) > 1:
        theorems = "; ".join(dict.fromkeys(item for match in simple for item in match[2].split("; ") if item))
        for name in dict.fromkeys(match[1] for match in simple):
            yield f"ASM{' ' if name == 'SET_TAC' else '_'}{name}[{theorems}]"


def continuation(texts: Sequence[str]) -> str:
    """What follows a step to give each of its subgoals its own tactic."""
    if len(set(texts)) > 1:
        return f"THENL [{'; '.join(texts)}]"
    # After a step with several subgoals, a THENL would count those of all of them.
    return (
        f"THEN ({texts[0]})" if len(texts) > 1 and "THENL" in atoms(code_of(texts[0])) else f"THEN {texts[0]}"
    )


def one_for_each(proofs: Sequence[Proof]) -> str:
    """Only after THEN, to whose left operand this THENL then applies."""
    return f"ALL_TAC THENL [{'; '.join(proof.text for proof in proofs)}]"


def first_that_closes(proofs: Sequence[Proof]) -> Iterator[str]:
    """In several orders, for a tactic may run for ever on a subgoal that is not its own."""
    texts = sorted(
        {proof.text for proof in proofs},
        key=lambda text: ("MESON" in text or "METIS" in text or "SET_TAC" in text, text),
    )
    for order in islice(permutations(texts), _MOST_ORDERS):
        yield f"FIRST [{'; '.join(f'{text} THEN NO_TAC' for text in order)}]"


def in_turn(proofs: Sequence[Proof]) -> str:
    """The last resort: each subgoal takes the next tactic."""
    tactics = "; ".join(proof.text for proof in proofs)
    return f"(let next = ref [{tactics}] in fun g -> let tac = hd(!next) in next := tl(!next); tac g)"
