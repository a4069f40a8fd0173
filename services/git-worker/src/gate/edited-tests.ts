// A change can pass `verify` by changing what `verify` does. So one that edits the tests is also
// verified with them as its base has them. This finds such edits, and makes the commits to verify.
import { posix } from 'node:path';
import type { HostInput, HostResult } from '@bloom/contracts';
import { mergeTrees } from '../delivery/plain-git/merging.ts';
import { findBranch } from '../repository/branches.ts';
import { writeBlob, writeScratchCommit } from '../repository/commits.ts';
import { Repository } from '../repository/repository.ts';
import { asSuccessorOf } from '../repository/rewrites.ts';
import { type Call, followCalls } from '../restoring/calls.ts';
import { Files, isManifest } from '../restoring/files.ts';
import {
  type Restored,
  restoreManifest,
  type Sides,
  treeWithRestored,
} from '../restoring/restore.ts';
import {
  kindOf,
  partsOf,
  restoreParts,
  SETTINGS_KEYS,
  STOPS_OTHER_TESTS,
  TASK_FILES,
} from './test-files.ts';

const PRODUCT_FOLDER = /(^|\/)(src|lib|app|cmd)\//;

interface Edits {
  /** Tests, and their runners' settings. */
  sure: Restored;
  /** Scripts that `verify` calls, and other files that may be either tests or the product. */
  unsure: Restored;
  /** New tests. They are no edit, but may need one. */
  added: Restored;
}

export async function restoreTests(
  input: HostInput<'RestoreTests'>,
): Promise<HostResult<'RestoreTests'>> {
  const repository = await Repository.open(input.repo.path);
  const { commit, base } = await subjectOf(repository, input);
  const [target, work] = [await Files.of(repository, base), await Files.of(repository, commit)];
  const { sure, unsure, added } = await findEdits(repository, { target, work }, input.verify);
  const all = new Map([...sure, ...unsure]);

  const write = async (restored: Restored) =>
    writeScratchCommit(repository, {
      tree: await treeWithRestored(repository, commit, restored),
      parents: [commit],
      message: "The work, with its base's tests\n",
    });
  const trials = [];
  // Putting back a file of the product would hide the work's fault, so one trial leaves those be.
  for (const restored of sure.size > 0 && unsure.size > 0 ? [sure, all] : [all]) {
    if (restored.size === 0) continue;
    // A new test may need the work's fixtures, and a bar on coverage may need the new test.
    const without = added.size > 0 ? [await write(new Map([...restored, ...added]))] : [];
    trials.push([await write(restored), ...without]);
  }
  return { commit, base, files: [...all.keys()].sort().slice(0, 200), count: all.size, trials };
}

/** The work as it is or, with `onto`, merged with that branch. One that conflicts is left as it is. */
async function subjectOf(repository: Repository, input: HostInput<'RestoreTests'>) {
  const { repo, commit, base, onto } = input;
  const tip = onto ? await findBranch(repository, repo, onto) : null;
  // From its base, in case the branch has dropped that.
  const merged = tip
    ? await mergeTrees(repository, await asSuccessorOf(repository, [base], tip), commit)
    : undefined;
  if (!tip || !merged || !('tree' in merged)) return { commit, base };
  const merge = { tree: merged.tree, parents: [tip, commit], message: `Merge into ${onto}\n` };
  return { commit: await writeScratchCommit(repository, merge), base: tip };
}

async function findEdits(repository: Repository, sides: Sides, verify: string): Promise<Edits> {
  const { target, work } = sides;
  const { files, names, isTaskFile } = await followVerify(target, verify);
  const tests = [...target.entries.keys()].filter((path) => kindOf(path) === 'test');
  /** New settings can turn off only such tests as there were, in their folder or below it. */
  const governsTests = (path: string) => {
    const folder = posix.dirname(path).replace(/(^|\/)(\.[^/]*|__mocks__.*)$/, '');
    return tests.some((test) => folder === '' || test.startsWith(`${folder}/`));
  };

  const edits: Edits = { sure: new Map(), unsure: new Map(), added: new Map() };
  for (const path of target.differFrom(work)) {
    const [old, kind, parts] = [target.entries.get(path), kindOf(path), partsOf(path)];
    if (isManifest(path)) {
      const keys = old || governsTests(path) ? SETTINGS_KEYS : [];
      const entry = await restoreManifest(repository, path, sides, { names, keys });
      if (entry) edits.sure.set(path, entry);
    } else if (parts && work.has(path)) {
      if (!old && !governsTests(path)) continue;
      const text = restoreParts(path, parts, await target.text(path), await work.text(path));
      if (text === undefined) continue;
      const id = await writeBlob(repository, text);
      edits.sure.set(path, { mode: '100644', id, path });
    } else if (old) {
      if (kind === 'test' || kind === 'settings' || isTaskFile(path)) edits.sure.set(path, old);
      else if (kind === 'perhaps' || files.has(path)) edits.unsure.set(path, old);
    } else if (kind === 'settings' || path.includes('__mocks__/')) {
      (governsTests(path) ? edits.sure : edits.added).set(path, null);
    } else if (isTaskFile(path)) {
      const hidesAnother = [...files].some((file) => posix.dirname(file) === posix.dirname(path));
      if (hidesAnother) edits.sure.set(path, null);
    } else if (kind === 'test') {
      const mayStop = tests.length > 0 && STOPS_OTHER_TESTS.test(await work.text(path));
      (mayStop ? edits.sure : edits.added).set(path, null);
    }
  }
  return edits;
}

/** What `verify` calls in the base. The program that the tests try out is not among it. */
async function followVerify(target: Files, verify: string) {
  const taskFiles = new Set<RegExp>();
  const calls = await followCalls(target, [{ text: verify }], {
    isScript: ({ path, isExamined }: Call) =>
      kindOf(path) === 'test' || (!isExamined && !PRODUCT_FOLDER.test(path)),
    readBy(program) {
      const pattern = TASK_FILES.get(program);
      if (!pattern || taskFiles.has(pattern)) return [];
      taskFiles.add(pattern);
      return [...target.entries.keys()].filter((path) => pattern.test(path));
    },
  });
  return { ...calls, isTaskFile: (path: string) => [...taskFiles].some((one) => one.test(path)) };
}
