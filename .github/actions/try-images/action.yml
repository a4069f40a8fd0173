name: Build and try the images
description: Builds bloom and bloom-host, starts deploy/compose.yaml, and runs the demo in it.

runs:
  using: composite
  steps:
    - name: Let bubblewrap make user namespaces
      shell: bash
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Build and start
      shell: bash
      working-directory: deploy
      run: |
        ./make-secrets
        docker compose build
        docker compose up --wait --wait-timeout 300
    - name: Finish the demo, with the fake model and the simulator
      shell: bash
      working-directory: deploy
      run: docker compose exec -T ingress bloom demo --json | jq --exit-status '.status == "done"'
    - name: Show the logs
      if: failure()
      shell: bash
      working-directory: deploy
      run: docker compose logs --tail 200
