"""Pastes the tactics of a `premsel prove --json` run into copies of their files, and has a stock
HOL Light load them with every proof run."""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from premsel.library.files import edit_file
from premsel.settings import Settings
from premsel.workspace import Workspace
from tests.support import hol_light, stock_hol_light


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("files", nargs="+", help="the files to check, as the results name them")
    arguments, installation = parser.parse_args(), hol_light()
    workspace, edits = Workspace(Settings(installation.folder)), defaultdict(list)
    for result in map(json.loads, arguments.results.read_text().splitlines()):
        if result["proof"] and (file := result["goal"].partition(":")[0]) in arguments.files:
            ((_, goal),) = workspace.goals(result["goal"])
            edits[file].append(workspace.format_of(goal.document).edit(goal, result["proof"]))
    with tempfile.TemporaryDirectory() as folder:
        for file, changes in edits.items():
            copy, original = Path(folder, file), workspace.document(installation.folder / file)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(original.path.read_bytes())
            edit_file(copy, original.text, changes)
        output = stock_hol_light("".join(f'needs "{file}";;\n' for file in edits), folder)
    problems = [line for line in output.splitlines() if line.startswith(("Exception", "Error"))]
    print(f"{sum(map(len, edits.values()))} tactics pasted into {len(edits)} files.")
    print(
        "\n".join(problems) or "Every file loaded.",
        "No axiom was added." if "AXIOMS 3" in output else "Axioms were added.",
    )


if __name__ == "__main__":
    main()
