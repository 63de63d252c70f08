"""Headless Neovim, with the configuration that docs/editors.md prints."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import ROOT, SCRIPTS, hol_light, require


@pytest.fixture
def neovim(folder, tmp_path):
    """Runs one of the actions in neovim.lua, and gives its answer."""
    program = shutil.which("nvim")
    require(program, "Neovim")
    (configuration,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    (tmp_path / "init.lua").write_text(configuration)
    (folder / "premsel.toml").write_text("jobs = 2\n")
    environment = {
        **os.environ,
        **{f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")},
        "PATH": os.pathsep.join([str(SCRIPTS), os.environ["PATH"]]),
    }

    def run(*arguments):
        script = Path(__file__).with_name("neovim.lua")
        command = [program, "--headless", "-u", tmp_path / "init.lua", "-l", script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=150)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_hover_on_a_conjecture(neovim):
    shown = neovim("hover", "powerset.p", "power_of_meet")
    assert "Premises for power_of_meet" in shown
    assert "meet_is_lower" in shown


def test_hover_on_a_hol_light_theorem(neovim):
    hol_light()
    shown = neovim("hover", "twice.ml", "MEM_TWICE")
    assert "Premises for MEM_TWICE" in shown
    assert "MEM_APPEND" in shown


def test_try_atp_writes_the_proof_after_wide_characters(neovim, folder):
    goal = "/* é 𝔸 */ fof(goal, conjecture, p"
    (folder / "wide.p").write_text(f"fof(given, axiom, p).\n{goal}).\n")
    text = neovim("try_atp", "wide.p", "goal")
    assert re.search(r"/\* é 𝔸 \*/ fof\(goal, \w+, p,\s+inference\(.*\[given\]\)\)\.$", text)


def test_ordinary_ocaml_gets_no_server(neovim, folder):
    (folder / "plain.ml").write_text("let colour = `Red\n")
    assert neovim("count_servers", "plain.ml", "powerset.p", "power_of_meet") == "0"
