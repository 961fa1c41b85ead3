from tests.context.edits.formats.reading import edit, edits


def test_a_new_subtree_is_one_edit_with_its_comment():
    found = edits(
        "chart/values.yaml",
        """
          metrics:
            port: 80
        +   # -- How to reach the scraper. It is off by default.
        +   tls:
        +     verify: true
        +     # ca: ""
        """,
    )
    assert found == [
        edit(
            "setting",
            "added",
            "metrics.tls",
            "Helm value",
            new="{verify: true}",
            note="How to reach the scraper.",
            public=True,
        )
    ]


def test_a_dropped_value_and_a_changed_default_break_but_a_tag_does_not():
    found = edits(
        "chart/values.yaml",
        """
          image:
        -   tag: v1.2.0
        +   tag: v1.3.0
        - replicas: 1
        + replicas: 2
          port: 80
        - legacy: true
        """,
    )
    assert found == [
        edit(
            "setting", "changed", "image.tag", "Helm value", old="v1.2.0", new="v1.3.0", public=True
        ),
        edit(
            "setting",
            "changed",
            "replicas",
            "Helm value",
            old="1",
            new="2",
            public=True,
            breaking=True,
        ),
        edit("setting", "removed", "legacy", "Helm value", old="true", public=True, breaking=True),
    ]


def test_a_renamed_value_breaks():
    found = edits(
        "chart/values.yaml",
        """
          port: 80
        - podLabel: {}
        + podLabels: {}
        """,
    )
    assert found == [
        edit(
            "setting",
            "renamed",
            "podLabels",
            "Helm value",
            old="podLabel",
            public=True,
            breaking=True,
        )
    ]


def test_two_keys_with_the_same_small_value_are_no_rename():
    found = edits(
        "app.yaml",
        """
          port: 80
        - debug: true
          host: a
        + cache: true
        """,
    )
    assert found == [
        edit("setting", "removed", "debug", "setting", old="true"),
        edit("setting", "added", "cache", "setting", new="true"),
    ]


def test_an_example_breaks_nothing():
    found = edits(
        "examples/chart/values.yaml",
        """
          port: 80
        - legacy: true
        """,
    )
    assert found == [edit("setting", "removed", "legacy", "Helm value", old="true")]


def test_a_default_inside_a_free_form_map_is_not_the_charts_own():
    found = edits(
        "chart/values.yaml",
        """
          resources:
            cpu: 1
        -   memory: 1Gi
        """,
    )
    assert found == [edit("setting", "removed", "resources.memory", "Helm value", old="1Gi")]


def test_a_value_that_is_commented_out_is_still_taken():
    found = edits(
        "chart/values.yaml",
        """
          port: 80
        - class: fast
        + # class: fast
        """,
    )
    assert found == [
        edit("setting", "removed", "class", "Helm value", old="fast", public=True),
        edit("comment", "added", new="class: fast"),
    ]


def test_items_and_documents_are_matched_by_name():
    found = edits(
        "deploy.yaml",
        """
          apiVersion: v1
          kind: Service
          metadata: {name: web}
          ---
          apiVersion: v1
          kind: Pod
          metadata: {name: web}
          spec:
            containers:
        +     - name: proxy
        +       image: relay
              - name: app
        -       imagePullPolicy: Always
        +       imagePullPolicy: Never
                env:
                  - {name: A, value: b}
        +         - {name: MODE, value: fast}
        """,
    )
    assert found == [
        edit("entry", "added", "spec.containers", owner="Pod/web", new="proxy"),
        edit(
            "setting",
            "changed",
            "spec.containers[app].imagePullPolicy",
            "setting",
            owner="Pod/web",
            old="Always",
            new="Never",
        ),
        edit(
            "entry",
            "added",
            "spec.containers[app].env",
            "environment variable",
            owner="Pod/web",
            new="MODE",
        ),
    ]


def test_a_workflow_has_jobs_steps_conditions_and_commands():
    found = edits(
        ".github/workflows/ci.yml",
        """
          on: push
          jobs:
            test:
        +     if: github.actor != 'bot'
              steps:
                - name: Check
                  run: |
                    make lint
        +           make types
                    make test
        +       - name: Report
        +         if: failure()
        +         run: cat log
        +   docs:
        +     runs-on: linux
        """,
    )
    assert found == [
        edit("guard", "added", "", "runs", owner="test", condition="github.actor != 'bot'"),
        edit("statement", "added", "", "command", owner="Check", new="make types"),
        edit(
            "definition",
            "added",
            "Report",
            "step",
            owner="test",
            new="cat log",
            condition="failure()",
        ),
        edit("definition", "added", "docs", "job"),
    ]


def test_steps_that_swap_places_are_not_upkeep():
    found = edits(
        ".github/workflows/ci.yml",
        """
          jobs:
            test:
              steps:
        -       - run: make clean
                - run: make build
        +       - run: make clean
        """,
    )
    assert found == [edit("other", "changed", owner="test")]


def test_an_actions_dropped_or_required_input_breaks():
    found = edits(
        "action.yml",
        """
          inputs:
        -   level:
        -     default: low
            path:
              default: .
        +   region:
        +     description: Where to deploy. Any name will do.
        +     required: true
          runs: {using: node20}
        """,
    )
    assert found == [
        edit(
            "definition", "removed", "level", "action input", old="low", public=True, breaking=True
        ),
        edit(
            "definition",
            "added",
            "region",
            "action input",
            note="Where to deploy.",
            public=True,
            breaking=True,
        ),
    ]


def test_a_task_is_renamed_and_gains_a_condition():
    found = edits(
        "roles/web/tasks/main.yml",
        """
        - - name: Start it
        + - name: Start the server
            service: {name: web}
            become: true
            when:
              - web_enabled
        +     - not in_container
        """,
    )
    assert found == [
        edit("definition", "renamed", "Start the server", "task", old="Start it"),
        edit(
            "condition",
            "changed",
            "",
            "narrowed",
            owner="Start the server",
            condition="not in_container",
        ),
    ]


def test_a_compose_service():
    found = edits(
        "compose.yaml",
        """
          services:
            web: {image: web}
        +   cache:
        +     image: store
        """,
    )
    assert found == [edit("definition", "added", "cache", "service")]


def test_comments_and_layout():
    found = edits(
        "app.yaml",
        """
        - # The prot to listen on
        + # The port to listen on
          port: 80
        - host: 'a'
        + host: "a"
        """,
    )
    assert found == [
        edit("comment", "changed", old="prot", new="port"),
        edit("upkeep", "changed", "", "layout"),
    ]


def test_quotes_that_change_a_type_are_not_layout():
    found = edits(
        "app.yaml",
        """
        - port: 80
        + port: "80"
        """,
    )
    assert found == [edit("setting", "changed", "port", "setting", old="80", new='"80"')]


def test_indentation_inside_an_embedded_file_is_not_layout():
    found = edits(
        "app.yaml",
        """
          config: |
            first: a value that is long enough to make this embedded file too long to quote whole
            second: another value that is long enough for that
        -   third: 3
        +     third: 3
        """,
    )
    assert found == [edit("statement", "changed", "config", "line")]


def test_json_with_tabs_comments_and_an_item_on_one_line():
    found = edits(
        "tsconfig.json",
        """
          {
          \t// Strict \\ud83d\\ude00
          \t"icon": "\\ud83d\\ude00",
        - \t"lib": ["dom"],
        + \t"lib": ["dom", "es2022"],
          \t"strict": true
          }
        """,
    )
    assert found == [edit("entry", "added", "lib", new='"es2022"')]


def test_a_schemas_properties():
    found = edits(
        "values.schema.json",
        """
          {"properties": {"image": {
            "required": [
        +     "tag",
              "name"
            ],
            "properties": {
        +     "digest": {"type": "string", "description": "Pins the image."},
              "name": {"type": "string"},
        -     "pull": {"type": "boolean"},
              "properties": {"type": "object"},
              "tag": {
        -       "type": "number"
        +       "type": "string"
              }
          }}}}
        """,
    )
    assert found == [
        edit("entry", "added", "required", owner="image", new='"tag"', public=True, breaking=True),
        edit(
            "schema",
            "added",
            "digest",
            "property",
            owner="image",
            new="string",
            note="Pins the image.",
            public=True,
        ),
        edit(
            "schema",
            "removed",
            "pull",
            "property",
            owner="image",
            old="boolean",
            public=True,
            breaking=True,
        ),
        edit(
            "schema",
            "changed",
            "tag",
            "property",
            owner="image",
            old="number",
            new="string",
            public=True,
        ),
    ]
