import { text as readAll } from 'node:stream/consumers';
import { atTerminal, print, prompt, tell, UsageError, warn } from '../../terminal/index.ts';
import { withLock, recall, remember } from '../memory.ts';
import { documentsBeside, findPlanFile } from '../place.ts';
import {
  type Drafting,
  type DraftOptions,
  openDrafting,
  remarksOf,
  requestDraft,
} from './drafting.ts';
import { readFiles } from './files.ts';
import { describeOffer, offer, report } from './offer.ts';

type Document = 'prd' | 'plan';

/** The conversation carries on from one command to the next, this far back. */
const REMARKS_KEPT = 40;

export async function refine(named: string, options: DraftOptions): Promise<void> {
  const document = named.toLowerCase().replace(/\.md$/, '');
  if (document !== 'prd' && document !== 'plan') {
    throw new UsageError(
      `Refine prd or plan, not ${JSON.stringify(named)}. Give your words with -m.`,
    );
  }
  const planFile = findPlanFile(options.file, { mayBeNew: true });
  const isLive = options.message === undefined && atTerminal();
  const piped =
    options.message !== undefined || process.stdin.isTTY ? '' : await readAll(process.stdin);
  (await readFiles(planFile)).leftOut.forEach(warn);

  const drafting = await openDrafting(planFile);
  let last = await turn(
    drafting,
    document,
    options.message ?? (piped.trim() || undefined),
    options,
  );
  if (!isLive) return report(last.offered, last.reply);

  for (;;) {
    tell(`${last.reply}\n${describeOffer(last.offered)}\n`);
    let said: string | null = '';
    while (said === '') said = await prompt('(Ctrl-D ends) >');
    if (said === null || said === '/quit') return print({ ...last.offered, reply: last.reply }, '');
    last = await turn(drafting, document, said, options);
  }
}

/** The files are read at each turn, so a person can edit them between two. */
async function turn(
  drafting: Drafting,
  document: Document,
  said: string | undefined,
  options: DraftOptions,
) {
  const { planFile, project } = drafting;
  const { files } = await readFiles(planFile);
  const earlier = recall(planFile, project).conversations[document] ?? [];
  const conversation = [...earlier, ...remarksOf(said)];
  const { reply, document: draft } = await requestDraft(
    drafting,
    `refine_${document}`,
    files,
    conversation,
  );
  const file = documentsBeside(planFile)[document];
  const offered = await offer(drafting, { file, seen: files[document], draft }, options);

  if (!options.dryRun) {
    conversation.push({ author: 'product-owner', text: reply });
    await withLock(planFile, () => {
      const { conversations } = recall(planFile, project);
      conversations[document] = conversation.slice(-REMARKS_KEPT);
      remember(planFile, project, { conversations });
    });
  }
  return { offered, reply };
}
