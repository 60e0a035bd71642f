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

outputs:
  verdict:
    description: ok, nit, concern, blocker or inconclusive.
    value: ${{ steps.review.outputs.verdict }}
  result-file:
    description: The path of the result as JSON.
    value: ${{ steps.review.outputs.result-file }}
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
