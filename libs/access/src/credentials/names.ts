import type { CredentialView } from '@bloom/contracts';

export const GITHUB_TOKEN = 'GITHUB_TOKEN';
export const MODEL_KEY = 'ANTHROPIC_API_KEY';

/** These steer Bloom, or the programs that start a sandbox and so run outside it. */
const RESERVED =
  /^(BLOOM|ANTHROPIC|CLAUDE|GIT|LD|DYLD|GLIBC|MALLOC|BASH|LC|XDG)_|^(PATH|HOME|TMPDIR|SHELL|ENV|IFS|PS4|SHELLOPTS|BASHOPTS|NODE_OPTIONS|NODE_PATH|GCONV_PATH|LOCPATH|NLSPATH)$/;
const OTHER_GITHUB_TOKEN = /^(GH|GH_ENTERPRISE|GITHUB_ENTERPRISE|BLOOM_GITHUB)_TOKEN$/;

export const useOf = (name: string): CredentialView['use'] =>
  name === GITHUB_TOKEN ? 'github' : name === MODEL_KEY ? 'model' : 'agents';

/** It never quotes a malformed name, which may be a value typed in the wrong place. */
export function problemWithName(name: string): string | null {
  if (!/^[A-Z][A-Z0-9_]{0,127}$/.test(name)) {
    return 'Name a credential as a variable, in up to 128 capitals, digits and _, such as NPM_TOKEN.';
  }
  if (OTHER_GITHUB_TOKEN.test(name)) {
    return `Store a GitHub token as ${GITHUB_TOKEN}. Bloom uses it, and agents never get it.`;
  }
  if (name === 'BLOOM_LLM_API_KEY') return `Store a model key as ${MODEL_KEY}.`;
  return name !== MODEL_KEY && RESERVED.test(name)
    ? `${name} changes how Bloom or its sandbox runs, so it cannot be stored. Use another name.`
    : null;
}
