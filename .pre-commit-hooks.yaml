# `language: system` uses the patchexplainer on the PATH, where pre-commit would install another copy.
- id: patchexplainer
  name: Suggest a commit message
  entry: sh -c 'patchexplainer hook run -- "$@" || true' --
  language: system
  stages: [prepare-commit-msg]
  always_run: true
  verbose: true
