# The manifest that one-click registration sends to GitHub. Editing it does not change an App that is
# already registered. docs/app.md explains each line.

name: etcd-validate
# No apostrophe in any value: Probot puts the manifest between single quotes in its page.
description: Blocks pull requests that would break the etcd of a cluster.
# GitHub requires a home page. Replace it with a page of your own, if you have one.
url: https://etcd.io/docs/
public: false

default_permissions:
  checks: write # the check run and its annotations
  pull_requests: write # reviews, answers to commands, reactions
  contents: read # the specs, and pushes to a target branch
  issues: read # GitHub delivers comments on pull requests only with this
  merge_queues: read # merge groups
  metadata: read # a commenter's role

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - push
