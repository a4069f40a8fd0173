# The server's defaults for every project, with the keys of docs/settings.md.
max_agents: 4
