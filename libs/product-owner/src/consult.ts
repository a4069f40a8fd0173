import { JobFailure, type MemoryEntry } from '@bloom/contracts';
import type { Image, Model, ModelCall, ModelReply } from '@bloom/llm';
import type { Skills } from '@bloom/skills';
import type { z } from 'zod';
import { fence } from './fence.ts';
import { memoryBlocks } from './memory.ts';
import { instructionsFor, type PromptName, readPrompt, type Role, ROLES } from './prompts.ts';
import type { Access } from './tools/access.ts';
import type { ToolDefinition } from './tools/definitions.ts';
import { Exploration } from './tools/exploration.ts';

/** The first reply and two corrections. */
export const MAX_TRIES = 3;
const MAX_PROBLEMS = 20;

/** A model, as one job may use it. */
export interface Adviser extends ModelCall {
  model: Model;
  skills?: Skills;
  /** What Bloom remembers of the job's repo. */
  memory?: readonly MemoryEntry[];
  /** Unset for the fake model, which reads nothing but the job's input. */
  access?: Access;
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
  images?: (Image & { path: string })[];
  /** Fenced blocks for this call alone. */
  material: string[];
  /** The one sentence of our own that closes the message. */
  request: string;
  schema: z.ZodType<Reply>;
  /** What is wrong with a reply that fits the schema, in words that the model can act on. */
  check?: (reply: Reply, now: { mayLook: boolean }) => string[] | Promise<string[]>;
}

const UNUSABLE = {
  cut_short: 'The reply was cut short. Make it more concise, so that all of it fits.',
  refused:
    'The model declined to answer. If a part of the request cannot be done, do the rest and say what was left out.',
  malformed: 'The reply was not JSON in the required form.',
};

class TakesNoTools extends Error {}

/**
 * As `consult`, for a job in which the model may use `tools` first. `write` gives the consultation
 * for a model that has them or, if this one turns out to take none, for one that does not.
 */
export async function investigate<Reply>(
  adviser: Adviser,
  tools: ToolDefinition[],
  write: (hasTools: boolean) => Consultation<Reply> | Promise<Consultation<Reply>>,
): Promise<Reply> {
  const { access } = adviser;
  if (access && tools.length > 0) {
    try {
      return await consult(adviser, await write(true), new Exploration(access, tools));
    } catch (error) {
      if (!(error instanceof TakesNoTools)) throw error;
      await access.tellOfLack('tools');
    }
  }
  return consult(adviser, await write(false));
}

/**
 * Asks until the reply is valid, sending each invalid one back with the reasons. Each try is a new
 * conversation, which is given what the earlier ones looked at.
 */
export async function consult<Reply>(
  adviser: Adviser,
  ask: Consultation<Reply>,
  exploration?: Exploration,
): Promise<Reply> {
  const { role = 'product-owner', schema } = ask;
  const { access, skills } = adviser;
  const hasTools = exploration !== undefined;
  const remembered = memoryBlocks(adviser.memory);
  const prompts = remembered.length > 0 ? [...ask.prompts, 'memory' as const] : ask.prompts;
  const instructions = await instructionsFor({ role, skills, hasTools }, ask.job, prompts);
  const spend: ModelCall['spend'] = (usage) => {
    exploration?.count(usage.tokens);
    return adviser.spend(usage);
  };
  let [images = [], takesImages] = [ask.images, true];
  let correction: string[] = [];
  let mustEnforceSchema = false;

  for (let tries = 1; ;) {
    adviser.signal.throwIfAborted();
    if (hasTools) await access?.requireBudget();
    const toolset = exploration?.isSpent || mustEnforceSchema ? undefined : exploration?.toolset;
    const names = images.map(({ path }) => path);
    const background = paragraphs([...remembered, ...ask.background, fence('images', names)]);
    const prompt = paragraphs([
      ...ask.material,
      ...(exploration?.seen ?? []),
      ask.request,
      toolset ? `You may make up to ${exploration?.callsLeft} tool calls first.` : '',
      hasTools && !toolset ? await readPrompt('no-more-looking') : '',
      ...correction,
    ]);
    const request = { toolset, instructions, background, images, prompt, schema };
    const reply = await adviser.model.ask(request, { ...adviser, spend });
    await exploration?.settled();

    if (reply.outcome === 'unfinished') continue;
    if (reply.outcome === 'unsupported') {
      if (reply.lacks === 'tools') throw new TakesNoTools();
      if (!takesImages) throw new Error('The model refused images in a request that had none.');
      [images, takesImages] = [[], false];
      if (exploration) exploration.takesImages = false;
      await access?.tellOfLack('images');
      continue;
    }

    const judged = await judge(reply, ask, hasTools && !exploration.isSpent);
    if ('valid' in judged) return judged.valid;
    const problems = list(judged.problems);
    access?.record({ kind: 'notice', text: `The reply could not be used:\n${problems}` });
    if (tries++ === MAX_TRIES) {
      const message = `${ROLES[role].title} could not ${ask.doing} in ${MAX_TRIES} tries. The last went wrong like this:\n${problems}`;
      throw new JobFailure({ kind: 'work', message });
    }
    // Some servers can hold a model to a schema only when it has no tools.
    mustEnforceSchema = judged.isMisshapen;
    correction = [
      fence('last-reply', reply.outcome === 'answered' ? reply.json : null),
      fence('problems', problems),
      await readPrompt('correction'),
    ];
  }
}

async function judge<Reply>(
  reply: Exclude<ModelReply, { outcome: 'unfinished' | 'unsupported' }>,
  { schema, check }: Consultation<Reply>,
  mayLook: boolean,
): Promise<{ valid: Reply } | { problems: string[]; isMisshapen: boolean }> {
  if (reply.outcome !== 'answered')
    return { problems: [UNUSABLE[reply.outcome]], isMisshapen: reply.outcome === 'malformed' };
  const parsed = schema.safeParse(reply.json);
  const problems = parsed.success
    ? ((await check?.(parsed.data, { mayLook })) ?? [])
    : parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'reply'}: ${message}`);
  if (parsed.success && problems.length === 0) return { valid: parsed.data };
  return { problems, isMisshapen: !parsed.success };
}

const paragraphs = (parts: string[]) => parts.filter(Boolean).join('\n\n');

function list(problems: string[]): string {
  const more = problems.length - MAX_PROBLEMS;
  const shown = [...problems.slice(0, MAX_PROBLEMS), ...(more > 0 ? [`and ${more} more`] : [])];
  return shown.map((problem) => `- ${problem}`).join('\n');
}
