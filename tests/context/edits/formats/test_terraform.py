from tests.context.edits.formats.reading import edit, edits


def test_variables_that_come_go_and_change():
    found = edits(
        "variables.tf",
        """
          variable "size" {
        -   default = 1
        +   default = 2
          }
        - variable "legacy" {
        -   type = bool
        - }
          variable "engine_version" {
        -   default = "1.2"
        +   default = "1.3"
          }
        + variable "zone" {
        +   description = "Where it runs. Any zone will do."
        +   default     = null
        + }
        + variable "owner" {}
        """,
    )
    assert found == [
        edit(
            "setting",
            "changed",
            "default",
            "setting",
            owner="var.size",
            old="1",
            new="2",
            public=True,
            breaking=True,
        ),
        edit("definition", "removed", "legacy", "Terraform variable", public=True, breaking=True),
        edit(
            "setting",
            "changed",
            "default",
            "setting",
            owner="var.engine_version",
            old='"1.2"',
            new='"1.3"',
            public=True,
        ),
        edit(
            "definition",
            "added",
            "zone",
            "Terraform variable",
            new="null",
            note="Where it runs.",
            public=True,
        ),
        edit("definition", "added", "owner", "Terraform variable", public=True, breaking=True),
    ]


def test_attributes_and_dynamic_blocks_belong_to_their_resource():
    found = edits(
        "main.tf",
        """
          resource "disk" "main" {
        -   size = 1
        +   size      = 1
        +   encrypted = true
            dynamic "rule" {
              for_each = var.rules
              content {
        -       port = 80
        +       port = rule.value
              }
            }
        +   lifecycle {
        +     prevent_destroy = true
        +   }
          }
        """,
    )
    assert found == [
        edit("upkeep", "changed", "", "layout"),
        edit("setting", "added", "encrypted", "setting", owner="disk.main", new="true"),
        edit(
            "setting",
            "changed",
            "rule.port",
            "setting",
            owner="disk.main",
            old="80",
            new="rule.value",
        ),
        edit("setting", "added", "lifecycle", "block", owner="disk.main"),
    ]


def test_versions_and_locals():
    found = edits(
        "main.tf",
        """
          terraform {
            required_providers {
        -     cloud = { source = "acme/cloud", version = ">= 4.0" }
        +     cloud = { source = "acme/cloud", version = ">= 5.0" }
            }
          }
          module "net" {
            source  = "acme/net"
        -   version = "1.0.0"
        +   version = "2.0.0"
          }
          locals {
        -   port = 80
        +   port = 81
          }
        """,
    )
    assert found == [
        edit("dependency", "changed", "cloud", "provider", old=">= 4.0", new=">= 5.0"),
        edit("dependency", "changed", "acme/net", "module", old="1.0.0", new="2.0.0"),
        edit("value", "changed", "local.port", "variable", old="80", new="81"),
    ]


def test_a_block_that_becomes_dynamic_is_not_removed():
    found = edits(
        "main.tf",
        """
          resource "box" "a" {
        -   placement {
        -     group = 1
        -   }
        +   dynamic "placement" {
        +     for_each = var.groups
        +   }
          }
        """,
    )
    assert [(each.action, each.name, each.owner) for each in found] == [
        ("changed", "placement", "box.a")
    ]
