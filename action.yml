name: PatchExplainer
description: Check a pull request's title and description, and suggest better ones.
branding:
  icon: edit-3
  color: green

inputs:
  token:
    description: Needs to read contents and issues, and to write pull requests.
    default: ${{ github.token }}
  model:
    description: A Hugging Face model, or the endpoint's name for one.
    default: ""
  endpoint:
    description: An OpenAI-compatible server to use instead of a local model.
    default: ""
  endpoint-key:
    description: The endpoint's key.
    default: ""
  writer:
    description: Who writes the description; auto, model or parser.
    default: ""
  fail-on-findings:
    description: With true, the job fails if the title or description has a finding.
    default: "false"
  torch-index:
    description: For a `model` without an endpoint; PyTorch's CPU package index, which has no CUDA libraries.
    default: ""

# Every step runs outside the workspace, so nothing that a pull request holds can be imported.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false

    - id: pins
      shell: bash
      working-directory: ${{ runner.temp }}
      run: echo "digest=$(git hash-object "$GITHUB_ACTION_PATH/requirements.txt")" >> "$GITHUB_OUTPUT"

    - uses: actions/cache@v4
      with:
        path: |
          ${{ runner.temp }}/patchexplainer/venv
          ${{ runner.temp }}/patchexplainer/models
        key: patchexplainer-${{ runner.os }}-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.pins.outputs.digest }}-${{ inputs.model }}

    - name: Install PatchExplainer
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        TORCH_INDEX: ${{ inputs.torch-index }}
        # The built-in model and an endpoint need no PyTorch. Another local model may.
        EXTRA: ${{ inputs.model != '' && inputs.endpoint == '' && '[train]' || '' }}
      run: |
        "$PYTHON" -I -m venv patchexplainer/venv
        install=(patchexplainer/venv/bin/pip install --quiet --no-compile -c "$GITHUB_ACTION_PATH/requirements.txt")
        if [ -n "$EXTRA" ] && [ -n "$TORCH_INDEX" ]; then
          "${install[@]}" --no-deps --index-url "$TORCH_INDEX" torch
        fi
        "${install[@]}" "$GITHUB_ACTION_PATH$EXTRA"

    - name: Check and suggest
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        HF_HOME: ${{ runner.temp }}/patchexplainer/models
        PATCHEXPLAINER_MODEL: ${{ inputs.model }}
        PATCHEXPLAINER_ENDPOINT: ${{ inputs.endpoint }}
        PATCHEXPLAINER_WRITER: ${{ inputs.writer }}
        PATCHEXPLAINER_ENDPOINT_KEY: ${{ inputs.endpoint-key }}
        GATE: ${{ inputs.fail-on-findings == 'true' && '--fail-on-findings' || '' }}
      run: patchexplainer/venv/bin/patchexplainer action $GATE
