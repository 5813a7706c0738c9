version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert]
  settings:
    misspell:
      ignore-rules: [adresse]
    staticcheck:
      # Errors here are read by users, and often begin with a name such as Chrome.
      checks: [all, -ST1005, -QF1001, -QF1008]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
