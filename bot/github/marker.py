"""The hidden line by which we recognise our own review on a pull request."""

MARKER = "<!-- patchexplainer:comment -->"
