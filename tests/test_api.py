import re

from tests.support import ROOT


def test_the_documented_example_runs(folder, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    exec(example, {})
    assert "inference(premsel" in capsys.readouterr().out
    assert "inference(premsel" in (folder / "powerset.p").read_text()
