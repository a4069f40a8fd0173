import { readFile } from 'node:fs/promises';
import type { SpecialistRole } from '@bloom/contracts';

export type PromptName =
  | 'clarify'
  | 'converse'
  | 'correction'
  | 'files'
  | 'generate'
  | 'plan'
  | 'propose-decision'
  | 'refine-plan'
  | 'refine-prd'
  | 'review'
  | 'review-milestone'
  | 'review-part'
  | 'revise-plan'
  | 'role'
  | 'specialist'
  | 'specialist-part'
  | `specialist-${SpecialistRole}`
  | 'tasks'
  | 'write-plan'
  | 'write-prd';

const folder = new URL('./assets/prompts/', import.meta.url);

export async function readPrompt(name: PromptName): Promise<string> {
  return (await readFile(new URL(`${name}.md`, folder), 'utf8')).trim();
}

/** The role, then the job's own files. Nothing in it varies, so that it stays in a model's cache. */
export async function instructionsFor(job: string, names: PromptName[]): Promise<string> {
  const parts = await Promise.all(names.map(readPrompt));
  return [await readPrompt('role'), `# Job: ${job}`, ...parts].join('\n\n');
}
