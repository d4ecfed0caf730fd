- id: mentionls-check
  name: mentionls check
  description: Report the broken mentions, links and paths in instruction files and Markdown.
  entry: mentionls check --staged
  language: system
  # Moving any file may break a document that the commit does not touch.
  always_run: true
  pass_filenames: false
