# The server's defaults for projects that the CLI did not start, with the keys of docs/reference/settings.md.
max_agents: 4
