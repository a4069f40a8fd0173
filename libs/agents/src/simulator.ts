import type { TaskBrief } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { commitSubject, isSession, isTester } from './brief.ts';
import type { Engineer, Turn } from './engineer.ts';
import { policyFor } from './permissions/policy.ts';
import { keepBothSides } from './simulator/conflicts.ts';
import { noteEntry, noteHeading, notePath } from './simulator/note.ts';
import { simulateSession } from './simulator/session.ts';
import { isInsideTree, type SpelledFile, spelledFiles } from './simulator/spelled-files.ts';
import { simulateTester } from './simulator/tester.ts';
import { Tree } from './simulator/tree.ts';

/** An engineer with no model behind it. Its commits are real, and all that it says is labelled. */
export function simulator(env: Environment): Engineer {
  return {
    problem: () => Promise.resolve(null),

    async work(turn) {
      const { brief, conflicts } = turn;
      if (isTester(brief)) return simulateTester({ ...turn, brief });
      turn.say({ kind: 'notice', text: 'Simulated engineer: no model is writing this.' });
      const files = spelledFiles(isSession(brief) ? brief.prompt.text : instructionsOf(brief));
      const stray = files.find(({ path }) => !isInsideTree(path));
      if (stray) {
        const summary = `Simulated: ${stray.path} is not a file of this workspace. Give a relative path with no ".." or ".git" in it.`;
        return { outcome: 'failed', summary };
      }

      if (isSession(brief)) return simulateSession({ ...turn, brief }, files, env);

      if (brief.settings) {
        const paths = [
          ...conflicts,
          ...files.map(({ path }) => path),
          notePath(brief, turn.bloom.project, brief.task.id),
        ];
        const verdict = policyFor(turn, env)('write', { kind: 'write', paths });
        if (verdict.kind === 'ask') {
          return { outcome: 'needs_permission', summary: '', permission: verdict.permission };
        }
        if (verdict.kind === 'refuse') {
          return { outcome: 'finished', summary: 'Simulated: was not allowed to write.' };
        }
      }

      const tree = new Tree(turn);
      for (const path of conflicts) await resolve(tree, path);
      const changed = await writeFiles(tree, files, brief);
      // A run that was cut off may have written the files already; that is no reason for a note.
      const doneBefore = turn.interrupted && files.length > 0 && brief.feedback.length === 0;
      const removed = await removeNote(tree, { ...turn, brief });
      const notes =
        changed || doneBefore ? [] : [removed ?? (await writeNote(tree, { ...turn, brief }))];
      const paths = [...new Set([...conflicts, ...files.map(({ path }) => path), ...notes])];

      const again = brief.feedback.length > 0 || brief.task.follows !== undefined;
      const verb = removed ? 'removed' : again ? 'reworked' : 'wrote';
      const summary = `Simulated: ${verb} ${paths.join(', ')}.`;
      // A project's folder may lie in a repo too, but that one is not the task's to commit in.
      if (brief.task.repo !== undefined && !turn.withPerson) {
        await tree.commit(paths, `[simulated] ${commitSubject(brief)}\n\n${summary}\n`);
      }
      turn.say({ kind: 'text', text: summary });
      return { outcome: 'finished', summary };
    },
  };
}

/** With the steps so far, so that a later step's version of a file replaces an earlier one's. */
function instructionsOf({ task, step }: TaskBrief): string {
  const steps = task.steps.slice(0, step === null ? undefined : step + 1);
  return [task.instructions, ...steps.map(({ instruction }) => instruction)].join('\n');
}

async function resolve(tree: Tree, path: string): Promise<void> {
  const content = await tree.read(path);
  if (!content) return;
  const resolved = keepBothSides(content);
  if (!resolved.equals(content)) await tree.write(path, resolved);
}

/** Says whether any of them changed. */
async function writeFiles(tree: Tree, files: SpelledFile[], brief: TaskBrief): Promise<boolean> {
  let changed = false;
  for (const { path, text, draft = text } of files) {
    const present = (await tree.read(path))?.toString();
    const wanted = brief.feedback.length > 0 || present === text ? text : draft;
    if (wanted === present) continue;
    await tree.write(path, wanted);
    changed = true;
  }
  return changed;
}

/** A note is all that it takes out: it cannot tell whose other files are, or what relies on them. */
async function removeNote(tree: Tree, { brief, bloom }: Turn<TaskBrief>): Promise<string | null> {
  const { kind, follows } = brief.task;
  if (kind !== 'removal' || follows === undefined) return null;
  const path = notePath(brief, bloom.project, follows);
  if (!(await tree.read(path))) return null;
  await tree.remove(path);
  return path;
}

async function writeNote(tree: Tree, turn: Turn<TaskBrief>): Promise<string> {
  const { id, kind, follows = id } = turn.brief.task;
  // A rework goes on in the note of the task that it follows.
  const path = notePath(turn.brief, turn.bloom.project, kind === 'removal' ? id : follows);
  const note = (await tree.read(path))?.toString() ?? noteHeading(turn.brief.task.title);
  const entry = noteEntry(turn.brief, turn.attempt);
  if (!(turn.interrupted && note.endsWith(entry))) await tree.write(path, note + entry);
  return path;
}
