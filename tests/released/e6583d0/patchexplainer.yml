version: 1
when: always
title: true
description: false
drafts: true
convention: conventional
ignore:
  authors: [release-manager]
  labels:
    - do not describe
  branches: ["release/*"]
  base_branches: [stable]
  paths: [docs/, "*.md"]
