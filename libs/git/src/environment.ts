/** The `GIT_*` variables that say how to reach a remote, or where the user's settings lie. */
const INHERITED =
  /^GIT_(SSH|SSL_|ASKPASS$|PROXY_|HTTP_|EXEC_PATH$|ALLOW_PROTOCOL$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|(AUTHOR|COMMITTER)_(NAME|EMAIL)$)/;

const VARIABLES = {
  // Callers read git's messages.
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  // Looking at a checkout must not take its index from under its owner.
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
};

const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'color.ui': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'submodule.recurse': 'false',
  // A server that falls silent ends the command, which git would otherwise wait on for ever.
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '300',
  'protocol.ext.allow': 'never',
  'safe.bareRepository': 'all',
};

/**
 * This process's environment, less whatever would point git at another repo, as `GIT_DIR` does
 * inside a hook. Settings go here too, as `-c` cannot carry a key that holds `=`.
 */
export function gitEnvironment(
  variables: Record<string, string | undefined> = {},
  settings: Record<string, string> = {},
): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('GIT_') || INHERITED.test(name),
  );
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...VARIABLES, ...variables };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of Object.entries({ ...SETTINGS, ...settings })) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
