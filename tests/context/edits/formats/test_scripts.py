from tests.context.edits.formats.reading import edit, edits


def test_shell_functions_variables_commands_and_guards():
    found = edits(
        "run.sh",
        """
        - export MODE=slow
        + export MODE=fast
          build() {
        +   if [ -z "$1" ]; then
        +     exit 2
        +   fi
        -   make all
        +   make -j4 all
          }
        + # Removes what a build left.
        + clean() {
        +   rm -r out
        + }
        """,
    )
    assert found == [
        edit("setting", "changed", "MODE", "environment variable", old="slow", new="fast"),
        edit("guard", "added", "", "exits", owner="build", new="2", condition='[ -z "$1" ]'),
        edit(
            "statement", "changed", "", "command", owner="build", old="make all", new="make -j4 all"
        ),
        edit("definition", "added", "clean", "function", note="Removes what a build left."),
    ]


def test_a_shell_command_gets_a_guard():
    found = edits(
        "run.sh",
        """
        + if [ -d out ]; then
          rm -r out
        + fi
        """,
    )
    assert found == [edit("guard", "added", "", "runs", new="rm -r out", condition="[ -d out ]")]


def test_a_dockerfiles_image_variables_and_commands():
    found = edits(
        "Dockerfile",
        """
        - FROM python:3.11
        + FROM python:3.12
          ENV A=1 \\
        +     MODE=fast \\
              B=2
          RUN make && \\
        +     make check && \\
              make install
        + USER app
        """,
    )
    assert found == [
        edit("setting", "changed", "FROM", "base image", old="python:3.11", new="python:3.12"),
        edit("setting", "added", "MODE", "environment variable", new="fast"),
        edit("statement", "added", "", "command", new="make check"),
        edit("setting", "added", "USER", "setting", new="app"),
    ]


def test_a_new_stage():
    found = edits(
        "Dockerfile",
        """
        + FROM node AS assets
        + RUN make assets
          FROM python
        """,
    )
    assert found == [edit("definition", "added", "assets", "stage")]


def test_make_targets_and_variables():
    found = edits(
        "Makefile",
        """
        - JOBS ?= 2
        + JOBS ?= 4
          test: build
        - \tpytest
        + \tpytest -q
        + .PHONY: lint
        + lint: ## Check the style
        + \truff check
        """,
    )
    assert found == [
        edit("value", "changed", "JOBS", "variable", old="2", new="4"),
        edit("statement", "changed", "", "command", owner="test", old="pytest", new="pytest -q"),
        edit("definition", "added", "lint", "target", new="ruff check", note="Check the style"),
    ]


def test_cmake_options_sources_and_conditions():
    found = edits(
        "CMakeLists.txt",
        """
        - option(APP_TLS "Use TLS" OFF)
        + option(APP_TLS "Use TLS" ON)
        - option(APP_OLD "Keep the old names" OFF)
          add_library(app
            a.c
        +   b.c
          )
        - if(WIN32)
        + if(WIN32 OR CYGWIN)
            add_definitions(-DWIN)
          endif()
        """,
    )
    assert found == [
        edit(
            "setting",
            "changed",
            "default",
            "setting",
            owner="APP_TLS",
            old="OFF",
            new="ON",
            public=True,
            breaking=True,
        ),
        edit(
            "definition",
            "removed",
            "APP_OLD",
            "CMake option",
            old="OFF",
            note="Keep the old names",
            public=True,
            breaking=True,
        ),
        edit("entry", "added", "app", new="b.c"),
        edit("condition", "changed", old="WIN32", new="WIN32 OR CYGWIN"),
    ]
