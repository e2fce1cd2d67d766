"""What the tests of the package share. They are in Python because they read YAML and drive shells."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["EQUIV_BUILD"])
PACKAGE = Path(__file__).resolve().parent.parent
ROOT = PACKAGE.parent.parent


class Scene(unittest.TestCase):
    """A home folder of its own, in which to run programs and make repositories."""

    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="equiv-"))
        self.addCleanup(shutil.rmtree, self.home)
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
        (self.home / ".gitconfig").write_text(
            "[user]\nname = equiv\nemail = equiv@example.invalid\n[init]\ndefaultBranch = main\n"
            "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n")

    def put_on_path(self, folder):
        self.environment["PATH"] = f"{folder}:{self.environment['PATH']}"

    def call(self, *arguments, folder=None, status=0, **variables):
        """Returns all that the program printed, having checked its exit status."""
        done = subprocess.run(arguments, cwd=folder or self.home, env=self.environment | variables, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}")
        return done.stdout

    def commit(self, repository, files):
        """Returns the commit's id."""
        self.call("git", "init", "-q", repository)
        for name, text in files.items():
            (repository / name).write_text(text)
        self.call("git", "add", "-A", folder=repository)
        self.call("git", "commit", "-q", "--allow-empty", "-m", "a change", folder=repository)
        return self.call("git", "rev-parse", "HEAD", folder=repository).strip()


def returning(name, value):
    return {f"{name}.c": f"int {name}(void) {{ return {value}; }}\n"}
