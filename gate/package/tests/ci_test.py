"""Runs the scripts of the GitHub Action, the GitLab template and the pre-commit hook, on clones such as each is given."""
import functools
import json
import re
import shlex
import shutil
import unittest

import yaml
from scene import BUILD, PACKAGE, ROOT, Scene, returning


def expand(text, context):
    """Works out each ${{ a.b || c.d }}, which is all of GitHub's expressions that the steps with scripts use."""
    def look_up(path):
        return functools.reduce(lambda table, key: table.get(key, {}), path.strip().split("."), context)

    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: next(filter(None, map(look_up, found[1].split("||"))), ""), text)


class Ci(Scene):
    def setUp(self):
        """The branch changes f and tries to have it ignored. Since they parted, main has changed g."""
        super().setUp()
        self.put_on_path(BUILD / "bin")
        self.origin = self.home / "origin"
        self.fork_point = self.commit(self.origin, returning("f", 1) | returning("g", 1))
        self.call("git", "checkout", "-qb", "topic", folder=self.origin)
        self.commit(self.origin, returning("f", 2))
        self.head = self.commit(self.origin, {"equiv.toml": "gate.ignore = ['f']\n"})
        self.call("git", "checkout", "-q", "main", folder=self.origin)
        self.base = self.commit(self.origin, returning("g", 2))
        self.call("git", "checkout", "-qb", "merged", folder=self.origin)
        self.call("git", "merge", "-q", "--no-edit", "topic", folder=self.origin)

    def clone(self, branch):
        folder = self.home / "work space"
        shutil.rmtree(folder, ignore_errors=True)
        self.call("git", "clone", "-q", "--depth=1", "--branch", branch, f"file://{self.origin}", folder)
        return folder

    def run_action(self, branch, event, status, **inputs):
        """Returns the action's outputs."""
        action = yaml.safe_load((PACKAGE / "action/action.yml").read_text())
        workspace = self.clone(branch)
        sha = self.call("git", "rev-parse", "HEAD", folder=workspace).strip()
        context = {"github": {"sha": sha, "event": event | {"repository": {"default_branch": "main"}}},
                   "inputs": {name: given["default"] for name, given in action["inputs"].items()} | inputs,
                   "steps": {}}
        output = self.home / "output"
        for step in filter(lambda step: "run" in step, action["runs"]["steps"]):
            self.assertNotIn("${{", step["run"], "text that is pasted into a script would be run")
            output.write_text("")
            self.call("bash", "-eo", "pipefail", "-c", step["run"], folder=workspace,
                      status=status if step["id"] == "verdict" else 0,
                      GITHUB_ACTION_PATH=PACKAGE / "action", GITHUB_WORKSPACE=workspace, GITHUB_OUTPUT=output,
                      GITHUB_STEP_SUMMARY=self.home / "summary", RUNNER_TEMP=self.home, RUNNER_ARCH="X64",
                      **{name: expand(value, context) for name, value in step.get("env", {}).items()})
            context["steps"][step["id"]] = {"outputs": dict(line.split("=", 1) for line in output.read_text().splitlines())}
        return {name: expand(given["value"], context) for name, given in action["outputs"].items()}

    def functions_in(self, folder):
        with open(f"{folder}/equiv.json") as report:
            return [result["function"] for result in json.load(report)["results"]]

    def test_the_action_judges_a_pull_request_from_its_merge_base_by_the_settings_of_its_base(self):
        event = {"pull_request": {"base": {"sha": self.base}, "head": {"sha": self.head}}}
        outputs = self.run_action("merged", event, status=1, arguments="--budget 60")
        self.assertEqual(outputs["status"], "1")
        self.assertEqual(self.functions_in(outputs["reports"]), ["f"])
        self.assertIn("DIVERGES", (self.home / "summary").read_text())
        self.assertTrue(any((self.home / "equiv-cache").iterdir()))
        self.run_action("merged", event, status=0, settings="head", arguments="--no-hunt\n--no-prove\n")

    def test_the_action_finds_the_base_of_a_push(self):
        for branch, before, changed in ("merged", self.base, ["f"]), ("topic", "0" * 40, ["f"]), ("topic", self.head, []):
            outputs = self.run_action(branch, {"before": before}, 3 if changed else 0, arguments="--no-hunt --no-prove")
            self.assertEqual(self.functions_in(outputs["reports"]), changed)

    def test_the_action_takes_its_inputs_for_text(self):
        self.run_action("topic", {}, status=2, arguments="$(touch $HOME/ran)")
        self.run_action("topic", {}, status=2, base="--upload-pack=touch $HOME/ran")
        self.assertFalse((self.home / "ran").exists())

    def test_the_action_fails_where_there_is_no_sandbox(self) -> None:
        self.environment["EQUIV_LANDLOCK_ABI"] = "0"
        self.run_action("merged", {"before": self.base}, status=2)

    def test_the_workflow_needs_nothing_that_a_fork_lacks(self) -> None:
        self.assertNotRegex((PACKAGE / "ci/github.yml").read_text(), r"\b(vars|secrets)\.")

    def test_the_template_judges_a_merge_request(self):
        job = yaml.safe_load((PACKAGE / "ci/gitlab.yml").read_text())["equiv"]
        merged_results = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": self.base, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": self.head}
        # As in a fork whose change is on its own main.
        self.call("git", "branch", "-f", "main", "topic", folder=self.origin)
        for branch, more in ("topic", {}), ("main", {}), ("merged", merged_results):
            project = self.clone(branch)
            variables = {name: value.replace("$CI_PROJECT_DIR", str(project)) for name, value in job["variables"].items()}
            self.call("bash", "-eo", "pipefail", "-c", "".join(job["script"]), folder=project, status=1,
                      CI_COMMIT_SHA=self.call("git", "rev-parse", "HEAD", folder=project).strip(),
                      CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main", CI_MERGE_REQUEST_DIFF_BASE_SHA=self.fork_point,
                      **variables, **more)
            self.assertEqual(self.functions_in(project / job["artifacts"]["paths"][0]), ["f"])
            self.assertIn("<failure", (project / job["artifacts"]["reports"]["junit"]).read_text())
            self.assertTrue(any((project / job["cache"]["paths"][0]).iterdir()))

    def test_the_hook_stops_a_commit_until_its_change_is_accepted(self):
        [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        script = self.origin / ".git/hooks/pre-commit"
        script.write_text(f"#!/bin/sh\nexec {hook['entry']} {shlex.join(hook['args'])}\n")
        script.chmod(0o755)
        (self.origin / "g.c").write_text(returning("g", 3)["g.c"])
        self.assertIn("DIVERGES", self.call("git", "commit", "-am", "three", folder=self.origin, status=1))
        self.call("git", "equiv", "accept", "g", "--reason", "three", folder=self.origin)
        self.commit(self.origin, {})
        self.commit(self.origin, {})

    def test_the_hook_finds_a_change_that_is_not_staged(self) -> None:
        [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
        run_hook = functools.partial(self.call, hook["entry"], *hook["args"], folder=self.origin)
        self.call("git", "checkout", "-q", "topic", folder=self.origin)
        self.commit(self.origin, {"equiv.toml": ""})
        self.assertIn("DIVERGES    f ", run_hook(status=1, PRE_COMMIT_FROM_REF="main", PRE_COMMIT_TO_REF="topic"))
        run_hook(status=0, PRE_COMMIT_FROM_REF=self.head, PRE_COMMIT_TO_REF="topic")
        self.assertIn("DIVERGES    f ", run_hook(status=1), "--all-files judges the branch")
        self.assertIn("--unshallow", run_hook(status=2, folder=self.clone("topic")))

        self.call("git", "checkout", "-q", "main", folder=self.origin)
        self.assertIn("DIVERGES    g ", run_hook(status=1), "or on the trunk, its last commit")
        self.commit(self.origin, {"README": "Hello."})
        run_hook(status=0)
        (self.origin / "f.c").write_text(returning("f", 3)["f.c"])
        self.assertIn("DIVERGES    f ", run_hook(status=1), "or what is not yet committed")


unittest.main()
