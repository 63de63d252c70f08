"""What comes of an attempt."""

from dataclasses import dataclass
from enum import StrEnum

from premsel.library.attempt import Proof
from premsel.library.scope import Premise


class Status(StrEnum):
    PROVED = "proved"
    UNCHECKED = "unchecked"
    """A prover succeeded, but no check of its answer did."""
    COUNTEREXAMPLE = "counterexample"
    FAILED = "failed"
    ERROR = "error"


@dataclass(frozen=True)
class Result:
    status: Status
    proof: Proof | None = None
    premises: tuple[Premise, ...] = ()
    message: str = ""
    method: str = ""
    """The slices that succeeded."""
    seconds: float = 0.0
    partial: Proof | None = None
    """Failing a proof: a script that closes some cases, and has holes for the others."""

    def summary(self) -> dict[str, object]:
        """The fields that programs are given."""
        return {
            "status": self.status.value,
            "proof": self.proof and self.proof.text,
            "premises": [premise.name for premise in self.premises],
            "seconds": round(self.seconds, 3),
            **({"message": self.message} if self.message else {}),
            **({"partial": self.partial.text} if self.partial else {}),
            **({"method": self.method} if self.proof else {}),
        }
