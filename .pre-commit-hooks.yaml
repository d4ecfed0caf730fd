- id: mentionls-check
  name: mentionls check
  description: Report the broken mentions, links and paths in instruction files and Markdown.
  entry: mentionls check --staged
  language: system
  # It judges the index, which means nothing at a push or for a commit's message.
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
  # Moving any file may break a document that the commit does not touch.
  always_run: true
  pass_filenames: false
