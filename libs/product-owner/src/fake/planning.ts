import { DEMO_PRD, type JobInput, type OwnersDocument, type Prd } from '@bloom/contracts';
import type { FixReply, PlanReply } from '../replies.ts';
import { numberedIn } from '../rules/owners-document.ts';
import { numberOf } from '../rules/prd.ts';
import { demoPlan, isDemo } from './demo.ts';
import { excerpt, labelled } from './label.ts';
import { OUTLINE, placeholder } from './outline.ts';

/** Needs only git, and looks only at the simulator's notes, so it passes on any repo's own code. */
const VERIFY = "! git grep -nE '^(<{7}|>{7}) ' -- ':(glob)**/simulated/*/*.md'";
const FROM_FEEDBACK = 'feedback-';

/** One question, for an idea that is itself a question. */
export function fakeQuestions({ idea, conversation }: JobInput<'Clarify'>): string[] {
  const asked = conversation.some(({ author }) => author === 'product-owner');
  return !asked && /[?？؟]$/.test(idea) ? [labelled('Who is this for?')] : [];
}

/** It takes an idea that holds the word "bug" for one. */
export function fakeFix({ idea }: { idea: string }): FixReply {
  const { acceptanceCriteria, existing, paths } = placeholder('Do', idea);
  return {
    title: excerpt(idea, 60) || 'Untitled',
    notes: labelled('Do this, or write a note on how.'),
    ...{ existing, acceptanceCriteria, paths },
    ...{ isBug: /\bbug\b/i.test(idea), setup: null, verify: VERIFY },
  };
}

export function fakePrd(input: JobInput<'WritePrd'>): Prd {
  const { idea, previous, feedback, conversation } = input;
  if (previous) {
    const id = `R${Math.max(0, ...previous.requirements.map(numberOf)) + 1}`;
    const added = feedback.trim() ? [{ id, text: `As the owner asked: ${excerpt(feedback)}` }] : [];
    return { ...previous, requirements: [...previous.requirements, ...added] };
  }
  if (isDemo(input)) return DEMO_PRD;
  if (input.document) return copiedFrom(input.document);
  const answers = conversation.filter(({ author, text }) => author === 'owner' && text !== idea);
  return {
    title: excerpt(idea, 60) || 'Untitled',
    summary: labelled(`A stand-in PRD, made from a template, for: ${excerpt(idea)}`),
    goals: ['Show how Bloom takes this idea to merged changes.'],
    nonGoals: ['Understanding the idea, which takes a real model.'],
    assumptions: answers.map(({ text }) => `The owner said: ${excerpt(text)}`),
    requirements: [
      `The repo has a place for: ${excerpt(idea)}`,
      'The main case works.',
      'Bad input gets a clear error.',
      'Tests cover it.',
      'The documentation says how to use it.',
    ].map((text, index) => ({ id: `R${index + 1}`, text })),
  };
}

/** Its numbered requirements or, failing those, its first few lines of text. */
function copiedFrom({ name, text }: OwnersDocument): Prd {
  const numbered = numberedIn(text).map((line) => line.text);
  const lines = text.split(/[\r\n]+/).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const texts = numbered.length > 0 ? numbered : lines.slice(0, OUTLINE.length);
  return {
    title: excerpt(name, 60),
    summary: labelled(`A stand-in PRD, with lines copied from ${excerpt(name)}.`),
    goals: ['Show how Bloom takes this document to merged changes.'],
    nonGoals: ['Understanding the document, which takes a real model.'],
    assumptions: [],
    requirements: texts.map((line, index) => ({ id: `R${index + 1}`, text: line.trim() })),
  };
}

export async function fakePlan(input: JobInput<'WritePlan'>) {
  const { prd, previous, feedback } = input;
  const plan = isDemo(input) ? await demoPlan(prd) : withDesign(outlinePlan(prd), input);
  const milestone = plan.milestones.at(-1)?.id ?? '';
  const dependsOn = plan.tasks.slice(0, 1).map(({ id }) => id);
  const extra = { kind: 'feature' as const, milestone, dependsOn, requirements: [], existing: [] };

  const required = new Set(prd.requirements.map(({ id }) => id));
  const tasks = plan.tasks.map((task) => ({
    ...task,
    requirements: task.requirements.filter((id) => required.has(id)),
  }));
  for (const { id, text } of prd.requirements) {
    if (tasks.some((task) => task.requirements.includes(id))) continue;
    const task = { ...extra, ...placeholder('Meet', text), requirements: [id] };
    tasks.push({ ...task, id: `meet-${id.toLowerCase()}` });
  }

  const asked = previous?.tasks.filter(({ id }) => id.startsWith(FROM_FEEDBACK)) ?? [];
  tasks.push(...asked.map((task) => ({ ...task, ...extra })));
  if (feedback.trim()) {
    const id = `${FROM_FEEDBACK}${asked.length + 1}`;
    tasks.push({ ...extra, ...placeholder('Act on', feedback), id });
  }
  return { ...plan, tasks, changesPrd: /\b(R\d+|PRD)\b/.test(feedback) };
}

/** For an idea that holds the word "design", the main case waits for one, and the rest does not. */
function withDesign(plan: PlanReply, { idea, prd }: JobInput<'WritePlan'>): PlanReply {
  if (!/\bdesign\b/i.test(idea)) return plan;
  const tasks = plan.tasks.flatMap((task): PlanReply['tasks'] => {
    if (task.id !== 'main-case') return [task];
    const design = {
      ...task,
      ...placeholder('Design', prd.title),
      id: 'design',
      kind: 'design' as const,
      acceptanceCriteria: ['There are at least two studies to choose from.'],
      dependsOn: [],
    };
    return [design, { ...task, dependsOn: [...task.dependsOn, design.id] }];
  });
  return { ...plan, summary: `${plan.summary} The main case waits for a design.`, tasks };
}

function outlinePlan({ title }: Prd): PlanReply {
  return {
    summary: labelled('A stand-in plan: groundwork, three tasks side by side, then documentation.'),
    milestones: [
      { id: 'build', title: 'Build it', goal: 'The main case works, and bad input is handled.' },
      { id: 'finish', title: 'Finish it', goal: 'It is documented.' },
    ],
    tasks: OUTLINE.map(({ id, verb, kind, dependsOn }, index) => ({
      ...placeholder(verb, title),
      id,
      kind,
      dependsOn: [...dependsOn],
      milestone: kind === 'docs' ? 'finish' : 'build',
      requirements: [`R${index + 1}`],
    })),
    setup: null,
    verify: VERIFY,
  };
}
