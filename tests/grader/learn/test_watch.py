import termios

DOUBLED = "return np.linalg.solve(Phi.T @ Phi + 2 * lam * np.eye(Phi.shape[1]), Phi.T @ y)"
OBJECTIVE = "return (np.sum((Phi @ theta - y) ** 2) + lam * theta @ theta) / 2"
INTERCEPT = "w = ridge(X - X.mean(0), y - y.mean(), lam)\nreturn w, y.mean() - X.mean(0) @ w"


def sees(terminal, *texts):
    for text in texts:
        terminal.expect_exact(text)


def test_the_loop_from_stub_to_pass(learner):
    terminal = learner.terminal()
    sees(terminal, "ridge_objective  ridge.py:", "Replace `raise NotImplementedError`", "ridge 0/8")
    learner.write("ridge_objective", OBJECTIVE.removesuffix(" / 2"))
    sees(terminal, "smallest failing input", "This looks like: leaving out both halves")
    terminal.send("h")
    sees(terminal, "hint 1 of 3")
    terminal.send("l")
    sees(terminal, "½‖Φθ − y‖²", "space: more")
    terminal.send("xa")
    sees(terminal, "✗ ridge_objective", "select_lambda", "any key: back")
    terminal.send("x")
    learner.write("ridge_objective", OBJECTIVE)
    sees(terminal, "ridge_objective passed", "ridge_gradient  ridge.py:", "ridge 1/8")
    terminal.send("s")
    sees(terminal, "residual = Phi @ theta - y")
    terminal.send("xn")
    sees(terminal, "ridge  ridge.py:")
    terminal.send("q")
    assert "Traceback" not in terminal.read()
    assert terminal.wait() == 0
    assert termios.tcgetattr(terminal.child_fd)[3] & termios.ECHO
    assert learner.run("hint")[1].startswith("ridge.ridge\n")


def test_it_survives_broken_code_and_odd_ways_of_saving(learner):
    terminal = learner.terminal("watch")
    sees(terminal, "Replace `raise")
    learner.write("ridge_objective", "return (1 +")
    sees(terminal, "syntax error")
    learner.write("ridge_objective", "while True: pass")
    sees(terminal, "timed out", "while True: pass")

    text = learner.with_body("ridge_objective", OBJECTIVE)
    learner.file.rename(learner.root / "ridge.py~")
    sees(terminal, "has no ridge.py")
    learner.file.write_text(text, encoding="utf-16")
    sees(terminal, "is not UTF-8")
    (learner.root / "4913").write_text(text, encoding="utf-8")
    (learner.root / "4913").replace(learner.file)
    sees(terminal, "ridge_objective passed")
    terminal.sendintr()
    assert "Traceback" not in terminal.read()
    assert terminal.wait() == 130


def test_it_follows_the_edit_and_sends_you_to_a_wrong_earlier_function(learner):
    learner.write("ridge", DOUBLED)
    # Saving the target of a link sends no event to the workspace's folder, as on some shared folders.
    link, learner.file = learner.file, learner.file.rename(learner.root.parent / "elsewhere.py")
    link.symlink_to(learner.file)
    terminal = learner.terminal("watch")
    sees(terminal, "Replace `raise")
    learner.write("ridge_with_intercept", INTERCEPT)
    sees(terminal, "Fix ridge first: your ridge_with_intercept calls it.", "solving with 2λ")


def test_finishing_and_then_breaking_something_through_a_helper(learner):
    learner.solve_all()
    learner.write("ridge_gradient", "return Phi.T @ (Phi @ theta - y) + ONE * lam * theta")
    source = learner.file.read_text(encoding="utf-8")
    learner.file.write_text(f"{source}\nONE = 1\n", encoding="utf-8")
    terminal = learner.terminal("watch")
    sees(terminal, "That completes ridge", "Every exercise is passed", "ridge 8/8")
    learner.file.write_text(f"{source}\nONE = 2\n", encoding="utf-8")
    sees(terminal, "✗ ridge_gradient", "ridge 7/8")
