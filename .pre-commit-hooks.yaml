- id: grade
  name: check puzzle plans
  description: Builds grade from source once, then replays the plans being committed.
  entry: grade check
  language: rust
  files: '(?i)\.(sol|lurd)(\.txt)?$'
  require_serial: true
  verbose: true
- id: grade-system
  name: check puzzle plans
  description: Replays the plans being committed, with a grade that is already installed.
  entry: grade check
  language: system
  files: '(?i)\.(sol|lurd)(\.txt)?$'
  require_serial: true
  verbose: true
