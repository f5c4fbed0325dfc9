name: etcd-validate
description: Blocks a change that would break a cluster's etcd, with annotations and a job summary.
branding:
  icon: shield
  color: blue

inputs:
  base:
    description: The branch, tag or full commit id to judge against. By default it comes from the event.
    default: ""
  render:
    description: A command that prints the specs, such as `kustomize build overlays/prod`. It runs in a copy of each side.
    default: ""
  render-path:
    description: The path that the output of `render` counts as, for pins and per-cluster settings.
    default: ""
  working-directory:
    description: A folder of the checkout. `render` runs in the same folder of each copy.
    default: .
  token:
    description: "Fetches the commits that a shallow checkout lacks. `contents: read` is enough."
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build etcd-validate
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        node scripts/build.js
    - name: Judge the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_RENDER_PATH: ${{ inputs.render-path }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"
