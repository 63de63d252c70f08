import os
import subprocess
import sys

from tests.support import ROOT, hol_light, json_lines


def test_a_built_wheel_proves_both_examples_outside_the_checkout(tmp_path, folder):
    hol_light()
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site", ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def python(*arguments):
        variables = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.run([sys.executable, *arguments], env=variables, capture_output=True, text=True)

    assert python("-c", "import premsel_server.lsp.main as m; print(m.__file__)").stdout.startswith(
        str(tmp_path)
    )
    done = python("-m", "premsel", "prove", "powerset.p", "twice.ml", "--json")
    assert [line["status"] for line in json_lines(done)] == ["proved"] * 3
