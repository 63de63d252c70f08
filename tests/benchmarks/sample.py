"""Prints a goal list: theorems drawn at random from those that a folder's files prove, in load order."""

import argparse
import random
from pathlib import Path

from premsel.library.goals import find_file, goals_in
from premsel.settings import Settings
from premsel.workspace import Workspace


def theorems(workspace, last_file):
    """Each named `prove` or `g` of the project that loading the file runs."""
    layout = workspace.scope_at_end(workspace.document(find_file(workspace.library, last_file))).layout
    for document, start, stop, *_ in layout.stretches:
        for phrase in range(start, stop) if document.path.is_relative_to(workspace.settings.root) else ():
            names = {fact.name for fact in document.phrases[phrase].facts}
            for goal in goals_in(workspace.library, document, phrase)[-1:] if names else ():
                if goal.name in names and not goal.claim.is_open:
                    yield goal.place


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the last one of the build")
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    places = list(dict.fromkeys(theorems(Workspace(Settings.find(Path.cwd())), arguments.file)))
    for number in sorted(random.Random(arguments.seed).sample(range(len(places)), arguments.count)):
        print(places[number])


if __name__ == "__main__":
    main()
