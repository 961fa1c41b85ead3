# The GitHub App manifest. `patchexplainer setup` adds the webhook address and registers it.
name: PatchExplainer
description: Suggests a title and description for each pull request, from a self-hosted model.
public: false
default_events:
  - issue_comment
  - pull_request
default_permissions:
  contents: read # the diff, the changed files and the history
  issues: read # the linked issue; GitHub also requires it for comment events
  metadata: read # whether a commenter has write access
  pull_requests: write # the review, reactions, and edits on `/explain apply`
