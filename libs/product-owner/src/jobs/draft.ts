import { type Draft, type JobInput, TaskSpec } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import { listedTasks } from '../listed-tasks.ts';
import { DocumentReply, TasksReply } from '../replies.ts';
import { generatedProblems } from '../rules/generated.ts';

type Input = JobInput<'DraftFile'>;

const DOCUMENTS = {
  refine_prd: { prompt: 'refine-prd', doing: 'improve PRD.md' },
  refine_plan: { prompt: 'refine-plan', doing: 'improve plan.md' },
  plan: { prompt: 'plan', doing: 'write plan.md' },
} as const;

/** `bloom refine`, `plan` and `generate`. It only drafts: the CLI alone writes the files. */
export async function draftFile(input: Input, adviser: Adviser): Promise<Draft> {
  if (input.purpose === 'generate') return generate(input, adviser);
  const { prompt, doing } = DOCUMENTS[input.purpose];
  const { reply, document } = await consult(adviser, {
    ...shown(input),
    doing,
    prompts: ['files', prompt],
    request: `Now ${doing}.`,
    schema: DocumentReply,
  });
  return { reply, document: document && `${document}\n`, tasks: null };
}

async function generate(input: Input, adviser: Adviser): Promise<Draft> {
  const listed = listedTasks(input.files.tasks);
  const repos = input.repos.map(({ name }) => name);
  const { reply, tasks } = await consult(adviser, {
    ...shown(input),
    doing: 'write the tasks',
    prompts: ['files', 'generate', 'tasks'],
    request: 'Now write the tasks.',
    schema: TasksReply,
    check: (reply) => generatedProblems(reply, listed, repos),
  });
  const specs = tasks.map(({ repo, phase, ...task }) =>
    TaskSpec.parse({ ...task, ...(repo && { repo }), ...(phase && { phase }) }),
  );
  return { reply, document: null, tasks: specs };
}

function shown({ repos, files, conversation }: Input) {
  return {
    job: 'DraftFile',
    background: [
      ...repos.map(({ name, survey }) => fence('repo', `Name: ${name}\n\n${survey}`)),
      ...files.references.map(({ path, text }) => fence('reference', `Path: ${path}\n\n${text}`)),
      fence('guidance', files.guidance),
    ],
    material: [
      fence('PRD.md', files.prd),
      fence('plan.md', files.plan),
      fence('tasks.yaml', files.tasks),
      fence('conversation', conversation),
    ],
  };
}
