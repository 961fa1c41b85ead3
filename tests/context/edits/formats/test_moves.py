from tests.changes import sketched
from tests.context.edits.formats.reading import edit, told

LEAVES = """
      variable "size" {}
    - variable "zone" {}
"""
ARRIVES = """
      variable "port" {}
    + variable "zone" {}
"""


def test_a_variable_that_moves_inside_its_module_breaks_nothing():
    found = told(sketched("a.tf", LEAVES), sketched("b.tf", ARRIVES))
    move = edit(
        "definition", "moved", "zone", "Terraform variable", old="a.tf", new="b.tf", public=True
    )
    assert found == [move, move]


def test_a_variable_that_leaves_for_another_module_breaks_both():
    found = told(sketched("a.tf", LEAVES), sketched("modules/net/b.tf", ARRIVES))
    assert found == [
        edit("definition", action, "zone", "Terraform variable", public=True, breaking=True)
        for action in ("removed", "added")
    ]


def test_a_role_variable_that_moves_to_a_neighbour_breaks_nothing():
    found = told(
        sketched("defaults/main/a.yml", "  size: 1\n- zone: north"),
        sketched("defaults/main/b.yml", "  port: 1\n+ zone: north"),
    )
    assert found == [
        edit("setting", "removed", "zone", "role variable", old="north", public=True),
        edit("setting", "added", "zone", "role variable", new="north", public=True),
    ]
