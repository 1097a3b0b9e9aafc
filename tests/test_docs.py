"""Every command and code sample of the README runs, and so do the Python samples of docs/."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SET_UP = ("./run_local.sh", "./run_tests.sh", "pip install .")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run(command, folder, **options):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        **options,
    )
    assert result.returncode == 0, f"{command}: {result.stderr}"
    return result.stdout


@pytest.mark.parametrize("code", [code for page in PAGES[1:] for code in blocks(page, "python")])
def test_python_samples_run(code, tmp_path):
    assert "Nora" in run([sys.executable, "-c", code], tmp_path)


def test_the_readme_shows_what_its_sample_prints(tmp_path):
    (code,), (shown,) = blocks(PAGES[0], "python"), blocks(PAGES[0], "text")
    assert run([sys.executable, "-c", code], tmp_path) == shown


def test_the_readmes_commands_run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    lines = [
        line.partition(" #")[0].strip()
        for block in blocks(PAGES[0], "sh")
        for line in block.splitlines()
    ]
    assert set(SET_UP) < set(lines)  # the tests below and the test run itself cover these
    for line in lines:
        if line not in SET_UP:
            run(line, tmp_path, shell=True)
    assert (tmp_path / "out" / "report.json").exists()


def test_run_local_shows_the_examples_chains():
    if not (ROOT / ".venv" / "installed-plain").exists():
        pytest.skip("run_local.sh would first have to make .venv; run_tests.sh does that")
    assert "== bakery" in run(["./run_local.sh"], ROOT)


def test_a_built_package_annotates_outside_the_checkout(tmp_path):
    """Dependencies come from this environment, so that no package index is needed."""
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    run([sys.executable, "-m", *install, "--target", tmp_path / "site", ROOT], tmp_path)
    (tmp_path / "a.txt").write_text("Nora made a kite. She flew it.")
    code = "import sys; sys.path.insert(0, 'site'); import coref_transforms as c; print(c.__file__)"
    code += "; from pipelines.cli import run; sys.exit(run(['show', 'a.txt', '--html', 'a.html']))"
    assert str(tmp_path) in run([sys.executable, "-c", code], tmp_path)
    assert "Joined with" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [target for target, _ in targets if not target.exists()] == []
    assert [anchor for target, anchor in targets if anchor and anchor not in anchors(target)] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
