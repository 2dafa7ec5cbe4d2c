rules:
  unpinned-uses:
    config:
      # GitHub's and AWS's own actions may follow a release tag. Any other needs a commit's hash.
      policies:
        actions/*: ref-pin
        aws-actions/*: ref-pin
