import { createRequire } from 'node:module';

const SDK = '@anthropic-ai/claude-agent-sdk';

export const NO_BINARY =
  `Claude Code's program for ${process.platform}-${process.arch} is missing. ` +
  'It is an optional dependency: install Bloom again with `npm install --include=optional`.';

/** The Claude Code that came with the SDK, and so matches it. */
export function claudeBinary(): string | null {
  const beside = createRequire(createRequire(import.meta.url).resolve(SDK));
  for (const libc of ['', '-musl']) {
    try {
      return beside.resolve(`${SDK}-${process.platform}-${process.arch}${libc}/claude`);
    } catch {
      continue;
    }
  }
  return null;
}
