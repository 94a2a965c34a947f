import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from nbclient import NotebookClient

from tests.grader.browser import chromium, opened

DOUBLED = "return np.linalg.solve(Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1]), Phi.T @ y)"
OBJECTIVE = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"
INTERCEPT = "w = ridge(X - X.mean(0), y - y.mean(), lam); return w, y.mean() - X.mean(0) @ w"
ANSWERS = {
    "ridge_objective": OBJECTIVE,
    "ridge_gradient": "return y[99]",
    "ridge": DOUBLED,
    "ridge_with_intercept": INTERCEPT,
}


@pytest.fixture
def notebook(learner):
    learner.run("init", ".", "ridge", "--notebook")
    path = learner.root / "ridge.ipynb"
    nbformat.validate(json.loads(path.read_bytes()))
    content = nbformat.read(path, 4)
    for cell in content.cells:
        name = cell.source.removeprefix("def ").partition("(")[0]
        cell.source = cell.source.replace("raise NotImplementedError", ANSWERS.get(name, "raise NotImplementedError"))
    nbformat.write(content, path)
    return content


def test_checks_hints_and_plots_in_a_real_kernel(learner, notebook):
    extra = {
        "loop": "def ridge_svd(U, s, Vt, y, lam):\n    while True: pass\nmlkata.check(ridge_svd)",
        "input": "def ridge_svd(U, s, Vt, y, lam):\n    return input()\nmlkata.check(ridge_svd)",
        "rule": "import scipy.linalg\ndef ridge_svd(U, s, Vt, y, lam):\n    return scipy.linalg.inv(U)\n"
        "mlkata.check('ridge_svd')",
        "hint": "mlkata.hint(ridge)\nmlkata.hint('ridge')",
        "typo": "mlkata.check('ridge_sdv')",
        "state": "np.random.seed(1); first = np.random.rand(); np.random.seed(1)\n"
        "print(bool(mlkata.check(ridge_objective)), np.random.rand() == first, scipy.__name__, ridge.__name__)",
    }
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in extra.values()]
    NotebookClient(notebook, allow_errors=True, timeout=120).execute()
    outputs = {cell.source: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}

    def html(source):
        (output,) = outputs[extra.get(source, f"mlkata.check({source})")]
        return output.data["text/html"]

    assert "2/2" in html("ridge_objective")
    for text in ("IndexError", "cell In[", "return y[99]"):
        assert text in html("ridge_gradient")
    assert "solving with 2λ" in html("ridge")
    assert all(text in html("ridge_with_intercept") for text in ("4/4", "fix first"))
    assert "not attempted" in html("select_lambda")
    assert all(text in html("loop") for text in ("timed out", "while True: pass"))
    assert "called input()" in html("input")
    assert "scipy is not allowed" in html("rule")
    assert [output.data["text/html"].count("Hint ") for output in outputs[extra["hint"]]] == [1, 2]
    assert outputs[extra["typo"]][0].traceback == ["There is no exercise called 'ridge_sdv'. Did you mean 'ridge_svd'?"]
    assert outputs[extra["state"]][-1].text == "True True scipy ridge\n"
    assert "image/png" in outputs['mlkata.plot("ridge")'][0].data

    in_kernel = {id: standing.status for id, standing in learner.progress.standings().items()}
    for exercise in json.loads(learner.run("check", "--json")[1])["exercises"]:
        if exercise["name"] in ANSWERS:
            assert exercise["status"] == in_kernel[f"ridge.{exercise['name']}"]


def test_a_script_outside_a_workspace_gets_text_and_importing_is_free(tmp_path):
    script = (
        "import sys, mlkata\nassert 'numpy' not in sys.modules\nimport numpy as np\n"
        f"def ridge(Phi, y, lam):\n    {DOUBLED}\nassert not mlkata.check(ridge)\nmlkata.hint(ridge)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.stderr == ""
    assert all(text in done.stdout for text in ("This looks like", "Hint 1 of 3"))
    assert os.listdir(tmp_path) == []


def test_the_notebook_in_jupyterlab(learner, notebook, tmp_path):
    token, runtime = secrets.token_hex(), tmp_path / "runtime"
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind.lower()) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = [
        "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]  # fmt: skip
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, env=os.environ | folders, stderr=subprocess.DEVNULL) as server:
        try:
            while not (described := [text for path in runtime.glob("jpserver-*.json") if (text := path.read_text())]):
                assert server.poll() is None
                time.sleep(0.2)
            address = f"http://127.0.0.1:{json.loads(described[0])['port']}/doc/tree/ridge.ipynb?token={token}"
            with chromium() as browser, opened(browser, address, height=9000) as page:
                page.set_default_timeout(180_000)
                page.wait_for_selector("mjx-container")
                page.wait_for_function(
                    "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
                )
                page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
                page.wait_for_selector(".jp-OutputArea img")
                assert "solving with 2λ" in page.locator(".mlkata-exercise").nth(2).inner_text()
                assert page.locator("mjx-merror").count() == 0
                page.screenshot(path=tmp_path / "lab.png")
        finally:
            server.terminate()
