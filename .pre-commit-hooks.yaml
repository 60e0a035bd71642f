- id: advisor
  name: advisor review of the staged change
  description: The free checks and one paid review. Give args such as [--role, security] to add a role.
  entry: advisor hook pre-commit --role reviewer
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: advisor-check
  name: advisor checks of the staged change
  description: The free checks alone. No model is called.
  entry: advisor hook pre-commit
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

- id: advisor-push
  name: advisor review of the pushed commits
  description: The free checks and one paid review of the commits that no remote has.
  entry: advisor hook pre-push --role reviewer
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-push]

- id: advisor-push-check
  name: advisor checks of the pushed commits
  description: The free checks alone. No model is called.
  entry: advisor hook pre-push
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-push]
