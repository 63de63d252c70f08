"""Adapts the default ranker to a project's own proofs, in a process of its own at low priority."""

import os
import pickle
import subprocess
import sys
import threading

from premsel.workspace import Workspace

_GROWTH = 1.25


class Adapter:
    def __init__(self) -> None:
        self._busy = threading.Lock()

    def consider(self, workspace: Workspace, proof_count: int) -> None:
        """Uses the network from last time, and trains again if the project has changed in size since."""
        from premsel.evaluation.training import FEWEST_CASES
        from premsel.ranking.stack.network import SHIPPED
        from premsel.ranking.stack.stack import Stack

        key: tuple[str, ...] = (
            "adapted",
            str(workspace.settings.root),
            str(workspace.settings.deps),
            workspace.settings.training,
        )
        key += (str(SHIPPED.stat().st_mtime_ns),)
        count_then, network = workspace.library.cache.get(*key) or (0, None)
        if network:
            workspace.default_ranker = Stack(network)
        is_due = proof_count >= FEWEST_CASES and not count_then / _GROWTH < proof_count < count_then * _GROWTH
        if is_due and workspace.settings.ranker == "default" and self._busy.acquire(blocking=False):

            def train() -> None:
                try:
                    workspace.library.cache.put((proof_count, _in_subprocess(workspace)), *key)
                finally:
                    self._busy.release()
                self.consider(workspace, 0)

            threading.Thread(target=train, name="adapter", daemon=True).start()


def _in_subprocess(workspace: Workspace) -> object:
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        pickle.dump(workspace.settings, process.stdin)
        process.stdin.flush()
        output = process.stdout.read()
    return pickle.loads(output) if output else None


def _train() -> None:
    from premsel.evaluation.training import adapted

    os.nice(19)
    settings = pickle.load(sys.stdin.buffer)
    # The server holds our input open. Its end means that the server has gone.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    pickle.dump(adapted(Workspace(settings), settings.root), sys.stdout.buffer)


if __name__ == "__main__":
    _train()
