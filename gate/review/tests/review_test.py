"""Goes through reports in Chromium, by the keys, as a reviewer would."""
import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import urllib.error
import urllib.request
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

EQUIV = Path(os.environ["EQUIV_BUILD"]) / "bin/equiv"
OFFLINE = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--no-proxy-server",
           "--disable-background-networking", "--disable-component-update", "--window-size=1200,700",
           "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Review(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for argument in OFFLINE + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(argument)
        options.ignore_local_proxy_environment_variables()
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = self.home / "project"
        self.project.mkdir()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        (self.home / ".gitconfig").write_text("[user]\nname = <b>Reviewer</b>\nemail = equiv@example.invalid\n")

    def call(self, *words):
        return subprocess.run(words, cwd=self.project, env=self.environment, capture_output=True, text=True, check=False)

    def serve(self, report):
        server = subprocess.Popen([EQUIV, "review", report], cwd=self.project, env=self.environment,
                                  stdout=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.address = server.stdout.readline().split()[-1]
        self.browser.get(self.address)
        return server

    def text(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector).text

    def press(self, keys):
        self.browser.execute_script("window.isOld = true")
        webdriver.ActionChains(self.browser).send_keys(keys).perform()
        is_new = "return !window.isOld && document.readyState == 'complete'"
        WebDriverWait(self.browser, 60).until(lambda browser: browser.execute_script(is_new))

    def look(self, name):
        """With EQUIV_SCREENSHOTS set to a folder, it keeps a picture of the page there."""
        if folder := os.environ.get("EQUIV_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def test_a_cluster_is_decided_by_keys_and_survives_a_restart(self):
        for number, name in enumerate("abcd"):
            (self.project / f"{name}.c").write_text(
                f'// <script>alert(1)</script>\nint f(int x) {{\n  __asm__("{"nop;" * (number + 1)}");\n  return x;\n}}\n')
        self.call(EQUIV, "cluster", ".", "--out", "out", "--function", "f", "--budget", "0.2")
        report = (self.project / "out/report.json").read_text()
        server = self.serve("out/report.json")
        self.assertEqual(self.text("h1"), "6 to decide")
        self.assertIn("<script>alert(1)</script>", self.text(".diff"))
        self.assertIn("<b>Reviewer</b>", self.text("header"))
        self.look("cluster")

        self.press("s")
        self.press("k")
        self.assertIn("a.c against d.c", self.text("h2"))
        self.press("u")
        self.assertIn("a.c against c.c", self.text("h2"))
        self.press("s")
        self.assertIn("2 decided, 1 implied", self.text("header"))
        server.kill()

        self.serve("out/report.json")
        self.press("d")
        self.assertEqual(self.text("h1"), "Nothing is left to decide")
        rows = list(csv.DictReader(io.StringIO(self.call(EQUIV, "review", "out/report.json", "--export").stdout)))
        self.assertEqual([(row["decision"], row["basis"]) for row in rows],
                         [("same", "reviewer")] * 2 + [("different", "reviewer"), ("same", "implied")]
                         + [("different", "implied")] * 2)
        self.assertEqual(rows[0]["reviewer"], "<b>Reviewer</b>")
        self.assertEqual((self.project / "out/report.json").read_text(), report)

        self.assertTrue(self.address.startswith("http://127.0.0.1:"))
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.assertEqual(len(direct.open(self.address + "decisions.csv").readlines()), 7)
        with self.assertRaisesRegex(urllib.error.HTTPError, "404"):
            direct.open(self.address[:-2] + "x/")

    def test_a_divergence_is_accepted_with_a_reason_and_taken_back(self):
        self.call("git", "init", "-q")
        (self.project / "a.c").write_text("int f(int x) {\n  return x > 9;\n}\n")
        self.call("git", "add", "a.c")
        self.call("git", "commit", "-qm", "first")
        (self.project / "a.c").write_text("int f(int x) {\n  return x > 8;\n}\n")
        self.call(EQUIV, "diff", "--write", f"json={self.home}/report.json")
        self.serve(self.home / "report.json")
        self.assertEqual(self.text(".input pre"), "x = 9")
        self.look("diff")

        self.press("a\n")
        self.assertIn("say why", self.text(".callout"))
        self.press("anine counts\n")
        self.assertEqual(self.call(EQUIV, "diff").returncode, 0)
        self.assertIn("nine counts", (self.project / "equiv-accepted.toml").read_text())
        self.press("u")
        self.assertEqual(self.call(EQUIV, "diff").returncode, 1)

        (self.project / "a.c").write_text("int f(int x) { return x > 7; }\n")
        self.call(EQUIV, "diff")
        self.press("aunseen\n")
        self.assertIn("run equiv diff again", self.text(".callout"))

    def test_undo_reverses_an_accept_whose_reason_was_reworded_and_restores_what_it_pruned(self) -> None:
        accepted = self.project / "equiv-accepted.toml"

        def commit_then_edit(value: int) -> None:
            self.call("git", "add", "-A")
            self.call("git", "commit", "-qm", "a change")
            (self.project / "a.c").write_text(f"int f(void) {{ return {value}; }}\n")
            self.call(EQUIV, "diff", "--write", f"json={self.home}/report.json")

        self.call("git", "init", "-q")
        (self.project / "a.c").write_text("int f(void) { return 1; }\n")
        commit_then_edit(2)
        self.call(EQUIV, "accept", "f", "--reason", "two")
        accepted.write_text(accepted.read_text().replace("[[accepted]]", "# Agreed on Monday.\n[[accepted]]"))
        committed = accepted.read_text()
        commit_then_edit(3)
        self.serve(self.home / "report.json")
        self.press("athree\n")
        self.assertNotIn("Monday", accepted.read_text())
        accepted.write_text(accepted.read_text().replace('"three"', '"Three is better."'))
        self.press("u")
        self.assertEqual(accepted.read_text(), committed)
        self.assertEqual(self.call(EQUIV, "diff").returncode, 1)

    def test_damaged_decisions_are_left_alone(self):
        (self.project / "r.json").write_text(json.dumps({"schema": 1, "groups": []}))
        (self.project / "r.decisions.json").write_text("{")
        self.assertIn("r.decisions.json is damaged", self.call(EQUIV, "review", "r.json").stderr)
        self.assertEqual((self.project / "r.decisions.json").read_text(), "{")


if __name__ == "__main__":
    unittest.main()
