name: advisor review
description: Reviews the change with a model, and fails on a blocker, a refusal or an inconclusive review.
branding:
  icon: eye
  color: blue

inputs:
  anthropic-api-key:
    description: An Anthropic key. One key is all that the action needs.
  openai-api-key:
    description: An OpenAI key. For any other provider, set its variable in the step's env.
  model:
    description: PROVIDER/MODEL[:EFFORT]. By default, the provider's model for specialists.
  roles:
    description: The roles to consult, separated by commas or spaces.
    default: reviewer
  task:
    description: What the review should look for.
  fail-on:
    description: The lowest severity that fails the job (nit, concern, blocker or never).
    default: blocker
  split:
    description: Whether to review a change that is over the input limit in parts. If false, it is refused.
    default: "false"
  base:
    description: The branch, tag or commit to compare with. By default, the event's base.
  override-label:
    description: The pull request label that overrides a finding. It never overrides an incomplete review.
    default: advisor-override
  cache:
    description: Whether to keep the ledger between a pull request's runs, so that a push pays only for what changed.
    default: "true"
  cache-secret:
    description: A secret of 20 or more characters that protects the cached ledger, together with the API keys. Set it if the step has no key, or if other jobs get the same key.

outputs:
  verdict:
    description: ok, nit, concern, blocker or inconclusive.
    value: ${{ steps.review.outputs.verdict }}
  result-file:
    description: The path of the result as JSON.
    value: ${{ steps.review.outputs.result-file }}
  rdjson-file:
    description: The path of the findings and their suggested edits for reviewdog.
    value: ${{ steps.review.outputs.rdjson-file }}
  sarif-file:
    description: The path of the SARIF report. Empty unless the review is complete.
    value: ${{ steps.review.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Build advisor
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build

    - name: Check that the cache can be unpacked safely
      id: tar
      if: ${{ github.event_name == 'pull_request' && inputs.cache == 'true' && runner.os == 'Linux' }}
      shell: bash
      run: if [[ "$(tar --version)" == *"GNU tar"* ]]; then echo safe=true >> "$GITHUB_OUTPUT"; fi

    # The key is the start of the saved ones, so the newest of them is restored.
    # Other jobs can write this cache, and actions/cache would unpack an archive to any path that
    # it names, such as this action's own code. TAR_OPTIONS makes GNU tar write only the one file.
    - name: Restore the ledger
      if: ${{ steps.tar.outputs.safe }}
      uses: actions/cache/restore@v4
      env:
        TAR_OPTIONS: --to-command='cat > "$RUNNER_TEMP/advisor-ledger"'
      with:
        path: ${{ runner.temp }}/advisor-ledger
        key: advisor-${{ github.event.pull_request.number }}-${{ github.job }}-${{ strategy.job-index }}-
        restore-keys: advisor-${{ github.event.pull_request.number }}-${{ github.job }}-${{ strategy.job-index }}-

    # Inputs reach the script only through the environment, so that the shell never reads them as code.
    - name: Review the change
      id: review
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/review.mjs"
      env:
        INPUT_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_ROLES: ${{ inputs.roles }}
        INPUT_TASK: ${{ inputs.task }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SPLIT: ${{ inputs.split }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OVERRIDE_LABEL: ${{ inputs.override-label }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_CACHE_SECRET: ${{ inputs.cache-secret }}

    # It is saved after a blocker too, because the next push is then the one that fixes it.
    - name: Save the ledger
      if: ${{ always() && steps.tar.outputs.safe && steps.review.outputs.record }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/advisor-ledger
        key: advisor-${{ github.event.pull_request.number }}-${{ github.job }}-${{ strategy.job-index }}-${{ steps.review.outputs.record }}
