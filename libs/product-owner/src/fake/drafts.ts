import type { JobInput } from '@bloom/contracts';
import type { ListedTask } from '../listed-tasks.ts';
import type { DocumentReply, TasksReply } from '../replies.ts';
import { excerpt, labelled } from './label.ts';
import { OUTLINE, placeholder } from './outline.ts';

type Input = JobInput<'DraftFile'>;

const subjectOf = ({ files }: Input) => /^#+ +(\S.*)/m.exec(files.prd)?.[1] ?? 'the project';

export function fakeDocument(input: Input): DocumentReply {
  const { purpose, files, conversation } = input;
  const said = conversation.findLast(({ author }) => author === 'owner')?.text;
  const addition = said ? `\n- ${labelled(`The owner asked: ${excerpt(said, 1000)}`)}` : '';
  if (purpose === 'plan') {
    const steps = OUTLINE.map(({ verb }, index) => `${index + 1}. ${verb} ${subjectOf(input)}`);
    const label = labelled('A stand-in plan, made from a template.');
    const document = [`# Plan for ${subjectOf(input)}`, '', label, '', ...steps, addition];
    return { document: document.join('\n'), reply: labelled('I wrote a plan of five steps.') };
  }
  if (!said) return { document: null, reply: labelled('What would you like to change?') };
  const present = purpose === 'refine_prd' ? files.prd : files.plan;
  const document = `${present.trimEnd()}\n${addition}`;
  return { document, reply: labelled('I added your words at the end.') };
}

/** The tasks that the file has, then those of the outline that it lacks, dealt among the repos. */
export function fakeTasks(input: Input, listed: ListedTask[]): TasksReply {
  const ids = new Set(listed.map(({ id }) => id));
  const kept = listed.map(({ status, acceptance_criteria, depends_on, ...task }) => ({
    ...task,
    title: task.title || task.id,
    kind: 'feature' as const,
    existing: [],
    acceptanceCriteria: acceptance_criteria,
    dependsOn: depends_on.filter((id) => ids.has(id)),
  }));
  const added = OUTLINE.map(({ id, verb, kind, dependsOn }, index) => ({
    ...placeholder(verb, subjectOf(input)),
    id,
    kind,
    dependsOn: [...dependsOn],
    repo: input.repos[index % input.repos.length]?.name ?? null,
    phase: kind === 'docs' ? 'Finish it' : 'Build it',
    checkpoint: false,
  })).filter(({ id }) => !ids.has(id));
  const reply = labelled(`Stand-in tasks added: ${added.length}. Tasks kept: ${kept.length}.`);
  return { tasks: [...kept, ...added], reply };
}
