import { type Draft, type JobInput, TaskSpec } from '@bloom/contracts';
import type { Ability, Image } from '@bloom/llm';
import { type Adviser, type Consultation, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { listedTasks } from '../listed-tasks.ts';
import { DocumentReply, TasksReply } from '../replies.ts';
import { citationCheck } from '../repos.ts';
import { generatedProblems } from '../rules/generated.ts';
import { codeToolsOf } from '../tools/definitions.ts';

type Input = JobInput<'DraftFile'> & { images?: (Image & { path: string })[] };

const DOCUMENTS = {
  refine_prd: { prompt: 'refine-prd', doing: 'improve PRD.md' },
  refine_plan: { prompt: 'refine-plan', doing: 'improve plan.md' },
  plan: { prompt: 'plan', doing: 'write plan.md' },
} as const;

const WITHOUT = {
  tools: 'The model takes no tools, so it has seen only a survey of the code.',
  images: 'The model takes no images, so it has not seen the mock-ups.',
};

/** `bloom refine`, `plan` and `generate`. It only drafts: the CLI alone writes the files. */
export async function draftFile(input: Input, adviser: Adviser): Promise<Draft> {
  // Its owner is at a terminal, and reads the reply and no notice.
  const notes: string[] = [];
  const access = adviser.access && {
    ...adviser.access,
    async tellOfLack(lacks: Ability) {
      notes.push(WITHOUT[lacks]);
      await adviser.access?.tellOfLack(lacks);
    },
  };
  const draft = await write(input, { ...adviser, access });
  return { ...draft, reply: [draft.reply, ...notes].join('\n\n') };
}

async function write(input: Input, adviser: Adviser): Promise<Draft> {
  if (input.purpose === 'generate') return generate(input, adviser);
  const { prompt, doing } = DOCUMENTS[input.purpose];
  const { reply, document } = await withFiles(adviser, input, {
    doing,
    prompts: ['files', prompt],
    request: `Now ${doing}.`,
    schema: DocumentReply,
  });
  return { reply, document: document && `${document}\n`, tasks: null };
}

async function generate(input: Input, adviser: Adviser): Promise<Draft> {
  const listed = listedTasks(input.files.tasks);
  const citationProblems = citationCheck(adviser);
  const repos = input.repos.map(({ name }) => name);
  const { reply, tasks } = await withFiles(adviser, input, {
    doing: 'write the tasks',
    prompts: ['files', 'generate', 'tasks'],
    request: 'Now write the tasks.',
    schema: TasksReply,
    check: async (reply) => [
      ...generatedProblems(reply, listed, repos),
      ...(await citationProblems(reply.tasks)),
    ],
  });
  const specs = tasks.map(({ repo, phase, ...task }) =>
    TaskSpec.parse({ ...task, ...(repo && { repo }), ...(phase && { phase }) }),
  );
  return { reply, document: null, tasks: specs };
}

function withFiles<Reply>(
  adviser: Adviser,
  { repos, files, images, conversation }: Input,
  ask: Omit<Consultation<Reply>, 'job' | 'background' | 'material'>,
): Promise<Reply> {
  return investigate(adviser, codeToolsOf(adviser.access), async (hasTools) => {
    const described = repos.map(async ({ name, survey }) => {
      const reader = hasTools
        ? adviser.access?.repos.find((each) => each.name === name)
        : undefined;
      return fence('repo', `Name: ${name}\n\n${(await reader?.describe('map')) ?? survey}`);
    });
    return {
      ...ask,
      job: 'DraftFile',
      prompts: hasTools ? [...ask.prompts, 'look-first'] : ask.prompts,
      background: [
        ...(await Promise.all(described)),
        ...files.references.map(({ path, text }) => fence('reference', `Path: ${path}\n\n${text}`)),
        fence('guidance', files.guidance),
      ],
      images,
      material: [
        fence('PRD.md', files.prd),
        fence('plan.md', files.plan),
        fence('tasks.yaml', files.tasks),
        fence('conversation', conversation),
      ],
    };
  });
}
