import { JobFailure } from '@bloom/contracts';
import type { Model, ModelCall, ModelReply } from '@bloom/llm';
import type { Skills } from '@bloom/skills';
import type { z } from 'zod';
import { fence } from './fence.ts';
import { instructionsFor, type PromptName, readPrompt, type Role, ROLES } from './prompts.ts';

/** The first reply and two corrections. */
export const MAX_TRIES = 3;
const MAX_PROBLEMS = 20;

/** A model, as one job may use it. */
export interface Adviser extends ModelCall {
  model: Model;
  skills?: Skills;
}

export interface Consultation<Reply> {
  /** The Product Owner, unless it says otherwise. */
  role?: Role;
  job: string;
  /** Completes "The Product Owner could not …". */
  doing: string;
  prompts: PromptName[];
  /** Fenced blocks that later calls are likely to repeat. */
  background: string[];
  /** Fenced blocks for this call alone. */
  material: string[];
  /** The one sentence of our own that closes the message. */
  request: string;
  schema: z.ZodType<Reply>;
  /** What is wrong with a reply that fits the schema, in words that the model can act on. */
  check?: (reply: Reply) => string[];
}

const UNUSABLE = {
  cut_short: 'The reply was cut short. Make it more concise, so that all of it fits.',
  refused:
    'The model declined to answer. If a part of the request cannot be done, do the rest and say what was left out.',
  malformed: 'The reply was not JSON in the required form.',
};

/** Asks until the reply is valid, sending each invalid one back with the reasons. */
export async function consult<Reply>(adviser: Adviser, ask: Consultation<Reply>): Promise<Reply> {
  const { role = 'product-owner', schema } = ask;
  const instructions = await instructionsFor(
    { role, skills: adviser.skills },
    ask.job,
    ask.prompts,
  );
  const background = paragraphs(ask.background);
  let correction: string[] = [];

  for (let tries = 1; ; tries++) {
    adviser.signal.throwIfAborted();
    const prompt = paragraphs([...ask.material, ask.request, ...correction]);
    const request = { instructions, background, prompt, schema };
    const reply = await adviser.model.ask(request, adviser);
    const judged = judge(reply, ask);
    if ('valid' in judged) return judged.valid;

    const problems = list(judged.problems);
    if (tries === MAX_TRIES) {
      const message = `${ROLES[role].title} could not ${ask.doing} in ${tries} tries. The last went wrong like this:\n${problems}`;
      throw new JobFailure({ kind: 'work', message });
    }
    correction = [
      fence('last-reply', reply.outcome === 'answered' ? reply.json : null),
      fence('problems', problems),
      await readPrompt('correction'),
    ];
  }
}

function judge<Reply>(
  reply: ModelReply,
  { schema, check }: Consultation<Reply>,
): { valid: Reply } | { problems: string[] } {
  if (reply.outcome !== 'answered') return { problems: [UNUSABLE[reply.outcome]] };
  const parsed = schema.safeParse(reply.json);
  const problems = parsed.success
    ? (check?.(parsed.data) ?? [])
    : parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'reply'}: ${message}`);
  return parsed.success && problems.length === 0 ? { valid: parsed.data } : { problems };
}

const paragraphs = (parts: string[]) => parts.filter(Boolean).join('\n\n');

function list(problems: string[]): string {
  const more = problems.length - MAX_PROBLEMS;
  const shown = [...problems.slice(0, MAX_PROBLEMS), ...(more > 0 ? [`and ${more} more`] : [])];
  return shown.map((problem) => `- ${problem}`).join('\n');
}
