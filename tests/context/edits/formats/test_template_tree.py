from tests.context.edits.formats.reading import edit, edits


def test_a_new_key_has_its_condition_and_expression():
    found = edits(
        "chart/templates/pod.yaml",
        """
          apiVersion: v1
          kind: Pod
          spec:
          {{- $unused := 1 }}
            {{- with .Values.a }}
            affinity: {{ . }}
            {{- end }}
        +   {{- with .Values.tolerations }}
        +   tolerations:
        +     {{- toYaml . | nindent 4 }}
        +   {{- end }}
        """,
    )
    assert found == [
        edit(
            "setting",
            "added",
            "spec.tolerations",
            "setting",
            owner="Pod",
            new="{{- toYaml . | nindent 4 }}",
            condition=".Values.tolerations",
        )
    ]


def test_a_condition_around_a_document_changes():
    found = edits(
        "chart/templates/pod.yaml",
        """
        - {{- if .Values.on }}
        + {{- if and .Values.on .Values.ready }}
          apiVersion: v1
          kind: Pod
          {{- end }}
        """,
    )
    assert found == [
        edit(
            "condition",
            "changed",
            owner="Pod",
            old=".Values.on",
            new="and .Values.on .Values.ready",
        )
    ]


def test_a_key_that_was_there_gets_a_guard():
    found = edits(
        "chart/templates/set.yaml",
        """
          apiVersion: v1
          kind: Deployment
          spec:
        +   {{- if not .Values.scaled }}
            replicas: 1
        +   {{- end }}
        """,
    )
    assert found == [
        edit(
            "guard",
            "added",
            "",
            "runs",
            owner="Deployment",
            new="spec.replicas",
            condition="not .Values.scaled",
        )
    ]


def test_a_named_template():
    found = edits(
        "chart/templates/_helpers.tpl",
        """
          {{- define "app.name" -}}
        - {{ .Chart.Name | trunc 60 }}
        + {{ .Chart.Name | trunc 63 }}
          {{- end }}
        + {{- define "app.port" -}}
        + {{ .Values.port }}
        + {{- end }}
        """,
    )
    assert found == [
        edit(
            "statement",
            "changed",
            "",
            "line",
            owner="app.name",
            old="{{ .Chart.Name | trunc 60 }}",
            new="{{ .Chart.Name | trunc 63 }}",
        ),
        edit("definition", "added", "app.port", "named template"),
    ]


def test_jinja():
    found = edits(
        "templates/app.yml.j2",
        """
          server:
            host: {{ host }}
        + {% if use_tls %}
        +   cert: {{ cert_path }}
        + {% endif %}
        """,
    )
    assert found == [
        edit(
            "setting", "added", "server.cert", "setting", new="{{ cert_path }}", condition="use_tls"
        )
    ]


def test_a_guard_that_moves_inward_is_neither_added_nor_removed():
    found = edits(
        "chart/templates/route.yaml",
        """
        - {{- if .paths }}
          rules:
            port: 1
        +   {{- if .paths }}
            paths: {{ .paths }}
          {{- end }}
        """,
    )
    assert found == [edit("other", "changed")] * 2
