- id: equiv
  name: equiv
  description: Stops a commit that changes the behaviour of C or C++ code, unless the change is accepted.
  language: system
  entry: equiv-pre-commit
  args: [--allow, "exercised,unchecked", --budget, "3"]
  stages: [commit]
  # A deleted file, a build file or any file that is included may change behaviour, so equiv chooses for itself.
  always_run: true
  pass_filenames: false
