import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { readEnvironment } from '../environment.ts';
import { loadConfig } from './load.ts';

function load(own, shared = '') {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(home, 'config.yaml'), own);
  writeFileSync(join(cwd, 'bloom.config.yaml'), shared);
  return loadConfig({ cwd, env: readEnvironment({ BLOOM_HOME: home }) });
}

it("merges roles' models role by role, written either way", () => {
  const { settings } = load(
    'models:\n  qa: claude-haiku-4-5\n  reviewer: claude-haiku-4-5\n',
    'models:\n  reviewer: { provider: OpenAI compatible, model: "qwen3:8b" }\n',
  );
  expect(settings.models).toEqual({
    qa: { model: 'claude-haiku-4-5' },
    reviewer: { provider: 'openai-compatible', model: 'qwen3:8b' },
  });
});

it('names a slip in a role or a provider', () => {
  expect(load('models:\n  reveiwer: small\n').warnings.join()).toMatch(/Did you mean "reviewer"/);
  expect(() => load('models:\n  qa: { provider: ollama, model: small }\n')).toThrow(
    /models\.qa\.provider.*openai-compatible/,
  );
});
