import { git } from './run.ts';

/** What is wrong with this machine's git, if anything. `merge-tree --write-tree` came in 2.38. */
export async function gitProblem(): Promise<string | null> {
  try {
    const version = await git('/', ['version']);
    const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
    if (major > 2 || (major === 2 && minor >= 38)) return null;
    return `Bloom needs git 2.38 or later, and this is ${version}. Install a newer git.`;
  } catch (error) {
    return (error as Error).message;
  }
}
