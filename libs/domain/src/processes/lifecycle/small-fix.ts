// A small fix is a plan of one task, made from the owner's own words, with no PRD and no milestone.
import { type Fix, Plan, TaskSpec } from '@bloom/contracts';
import { z } from 'zod';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, section } from '../../kernel/wording.ts';
import { rememberedCommands } from '../../records/memory/memory.ts';
import { isSmallFix } from '../../records/plan/state.ts';
import { mainRepo } from '../../records/project/state.ts';
import type { Work } from '../../work/history/state.ts';
import { type Action, byJob, type Call, channel } from '../runs/actions.ts';
import { briefOf, holds, publishing, settledCommands, takeDraft, wantedOf } from './drafting.ts';

const FIX_TASK = 'fix';

/** What the owner asked for, if this task is the small fix. */
export const requestOf = (state: Work, task: string) =>
  task === FIX_TASK && isSmallFix(state)
    ? z.string().safeParse(state.runs.lifecycle?.channels.idea).data
    : undefined;

function takeFix(recorder: Recorder<Work>, fix: Fix, call: Call): Plan {
  const { title, notes, acceptanceCriteria, paths, isBug, setup, verify } = fix;
  const { document } = recorder.state;
  const task = TaskSpec.parse({
    id: FIX_TASK,
    title: oneLine(title),
    kind: isBug ? 'bug' : 'chore',
    instructions: paragraphs(
      channel(call, 'idea', z.string()),
      document?.text,
      section("The Product Owner's notes:", notes.trim()),
    ),
    ...{ acceptanceCriteria, paths, ...(isBug && { failsFirst: true }) },
  });
  return takeDraft(
    recorder,
    { summary: task.title, milestones: [], tasks: [task], setup, verify },
    call,
  );
}

const publishFix = publishing('fix');

export const fixActions: Record<string, Action<Work>> = {
  /** As `clarify`, but the Product Owner may also offer a fix. With `--yes` nobody is there to take that up. */
  size_up: byJob('Clarify', {
    node: 'agent',
    reads: ['idea'],
    writes: ['questions', 'rounds', 'fix'],
    input(state, call) {
      const mayAsk = !state.settings.autoApprove;
      const offer = mayAsk &&
        !state.document && { offer: { configured: settledCommands(state, call) } };
      return { ...briefOf(state, call), mayAsk, ...offer };
    },
    finish(recorder, { questions, fix }, call) {
      if (recorder.state.settings.autoApprove) return { questions: [], rounds: 1, fix: null };
      const isOffered = fix && questions.length === 0;
      return { questions, rounds: 1, fix: isOffered ? takeFix(recorder, fix, call) : null };
    },
  }),

  write_fix: byJob('WriteFix', {
    node: 'agent',
    reads: ['idea'],
    writes: ['fix', 'feedback'],
    input: (state, call) => ({
      ...briefOf(state, call),
      configured: settledCommands(state, call),
      feedback: wantedOf(state, call),
    }),
    finish: (recorder, { fix }, call) => ({ fix: takeFix(recorder, fix, call), feedback: '' }),
  }),

  /** Only an approval makes a model's commands the owner's. */
  check_commands: {
    node: 'tool',
    needs: ['fix'],
    writes: ['proposes_commands'],
    problem: holds('fix', Plan),
    run({ state }, call) {
      const fix = sure(channel(call, 'fix', Plan), 'fix');
      const isNew = (step: 'setup' | 'verify') =>
        fix[step] !== undefined &&
        mainRepo(state)?.[step] === undefined &&
        fix[step] !== rememberedCommands(state)[step];
      return { proposes_commands: isNew('setup') || isNew('verify') };
    },
  },

  /** It is the project's plan from here on, for any later node that shows that. */
  publish_fix: {
    ...publishFix,
    writes: ['plan'],
    run(recorder, call) {
      publishFix.run(recorder, call);
      return { plan: call.run.channels.fix };
    },
  },
};
