import { readFile } from 'node:fs/promises';
import type { SpecialistRole } from '@bloom/contracts';
import type { Skills } from '@bloom/skills';

export type PromptName =
  | 'change'
  | 'clarify'
  | 'offer-fix'
  | 'write-fix'
  | 'fix'
  | 'commands'
  | 'converse'
  | 'converse-looking'
  | 'correction'
  | 'designer'
  | 'draw-studies'
  | 'explain'
  | 'files'
  | 'generate'
  | 'investigate'
  | 'judge-failures'
  | 'look-first'
  | 'memory'
  | 'no-more-looking'
  | 'no-scenes'
  | 'no-tools'
  | 'owners-document'
  | 'plan'
  | 'propose-decision'
  | 'refine-plan'
  | 'refine-prd'
  | 'review'
  | 'review-deliverable'
  | 'review-edited-tests'
  | 'review-milestone'
  | 'review-reply'
  | 'revise-decision'
  | 'revise-plan'
  | 'role'
  | 'run'
  | 'scenes'
  | 'specialist'
  | `specialist-${SpecialistRole}`
  | 'tasks'
  | 'tools'
  | 'track-progress'
  | 'write-plan'
  | 'changes-prd'
  | 'write-prd';

const folder = new URL('./assets/prompts/', import.meta.url);

export async function readPrompt(name: PromptName): Promise<string> {
  return (await readFile(new URL(`${name}.md`, folder), 'utf8')).trim();
}

/** Who a model is asked to be. Reviewing is the Product Owner's work, with skills of its own. */
export const ROLES = {
  'product-owner': { title: 'The Product Owner', prompt: 'role' },
  reviewer: { title: 'The Product Owner', prompt: 'role' },
  designer: { title: 'The Designer', prompt: 'designer' },
} as const;
export type Role = keyof typeof ROLES;

/** The role, its skills, then the job's own files. Nothing varies, so it stays in a model's cache. */
export async function instructionsFor(
  { role, skills, hasTools }: { role: Role; skills: Skills | undefined; hasTools: boolean },
  job: string,
  names: PromptName[],
): Promise<string> {
  const parts = await Promise.all(names.map(readPrompt));
  const sight = await readPrompt(hasTools ? 'tools' : 'no-tools');
  const prefix = [await readPrompt(ROLES[role].prompt), sight, skills?.[role].text];
  return [...prefix, `# Job: ${job}`, ...parts].filter(Boolean).join('\n\n');
}
