"""Installs the build that is there, and uses what is installed."""
import re
import unittest

from scene import BUILD, PACKAGE, ROOT, Scene, returning

# Prints what the completion offers for the words that it is given.
BASH = r'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _equiv; echo "${COMPREPLY[*]}"'
# Zsh completes only in its line editor, so this types each line into one, with a tab, and prints what it has become.
ZSH = r'''
zmodload zsh/zpty
zpty editor zsh -fi
zpty -w editor "fpath=($0 \$fpath); autoload compinit; compinit -uD; equiv() { print -r -- \"<<\$*>>\" }"
zpty -r editor echoed '*>>*'
for line; do
  zpty -w editor "$line"$'\t'
  zpty -r editor output '*<<[a-z]*>>*'
  print -r -- ${${output##*<<}%%>>*}
done
zpty -d editor
'''


class Install(Scene):
    def setUp(self):
        super().setUp()
        self.project = self.home / "project"
        self.commit(self.project, returning("f", 1))

    def install(self):
        """It is moved afterwards, so that nothing can rely on the prefix that it was given."""
        self.call("cmake", "--install", BUILD, "--prefix", self.home / "first")
        prefix = (self.home / "first").rename(self.home / "the prefix")
        self.put_on_path(prefix / "bin")
        return prefix

    def test_the_program_and_the_library_work_where_they_are_put(self):
        prefix = self.install()
        self.commit(self.project, returning("f", 2))
        self.assertIn("returns 2", self.call("git", "equiv", "HEAD~1", "HEAD", folder=self.project, status=1))
        # A search path must lead neither to the build nor, by an empty entry, to the current folder.
        programs = [place for root in (BUILD, prefix) for place in (root / "bin/equiv", *root.glob("libexec/equiv/*"))]
        self.assertNotRegex(self.call("readelf", "-d", *programs), rf"path: .*({re.escape(str(BUILD))}|[\[:][:\]])")

        example = PACKAGE / "library/example"
        self.assertIn((example / "main.cpp").read_text(), (ROOT / "docs/reference/library.md").read_text())
        self.call("cmake", "-S", example, "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "example")
        self.assertRegex(self.call("example/example"), r"^n = -\d+: old returns -?\d+, new returns -\d+\n$")
        (prefix / "bin/equiv").unlink()
        self.assertIn(f"cannot start {prefix}/bin/equiv", self.call("example/example", status=-6))

    def test_the_man_page_and_the_completions_know_every_option(self):
        share = self.install() / "share"
        page = share / "man/man1/equiv.1"
        self.assertEqual([line for line in self.call("sh", "-c", 'mandoc -Tlint -Wwarning "$0" || :', page).splitlines()
                          if "missing date" not in line], [])
        sections = dict(section.split("\n", 1) for section in page.read_text().replace("\\-", "-").split(".SS ")[1:])
        bash = share / "bash-completion/completions/equiv"

        def offered(*words):
            return self.call("bash", "-c", BASH, bash, *words, folder=self.project).split()

        commands = re.findall(r"^  ([a-z]+)  ", self.call("equiv", "--help"), re.MULTILINE)
        self.assertEqual(commands, list(sections))
        for command in commands:
            options = re.findall(r"^  (?:-\w,)?(--[\w-]+)", self.call("equiv", command, "--help"), re.MULTILINE)
            self.assertLessEqual(set(options), set(offered("equiv", command, "--")))
            self.assertLessEqual(set(options), set(re.findall(r"--[\w-]+", sections[command])))
        self.assertEqual(offered("equiv", "acc"), ["accept"])
        self.assertEqual(offered("equiv", "log", "--fail-on", "=", "r"), ["refactors"])
        self.assertEqual(offered("git", "equiv", "HEAD..ma"), ["HEAD..main"])
        self.call("git", "branch", "x$(>ran)", folder=self.project)
        self.assertEqual(offered("equiv", "diff", "x"), [r"x\$\(\>ran\)"])

        (self.home / "functions").symlink_to(share / "zsh/site-functions")
        lines = {"equiv acc": "accept", "equiv log --fail-on r": "log --fail-on refactors",
                 "equiv diff --stag": "diff --staged", "equiv diff HEAD..ma": "diff HEAD..main"}
        self.assertEqual(self.call("zsh", "-fc", ZSH, self.home / "functions", *lines, folder=self.project).splitlines(),
                         list(lines.values()))

    def test_the_debian_package_has_all_that_it_needs(self):
        # dpkg-shlibdeps, which adds the libraries to the list, would take ten seconds.
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "out",
                  "-D", "CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
        [package] = self.home.glob("out/equiv_*.deb")
        needs = {need.split()[0] for need in self.call("dpkg-deb", "--field", package, "Depends").split(",")}
        self.assertLessEqual({"clang-19", "cvc5", "git", "libclang-rt-19-dev", "lld-19"}, needs)
        self.call("dpkg-deb", "--extract", package, "root")
        for path in "libexec/equiv/confine", "share/man/man1/equiv.1.gz", "share/zsh/vendor-completions/_equiv":
            self.assertTrue((self.home / "root/usr" / path).is_file(), path)
        (self.project / "f.c").write_text(returning("f", 2)["f.c"])
        self.assertIn("returns 2", self.call(self.home / "root/usr/bin/equiv", "diff", folder=self.project, status=1))


unittest.main()
