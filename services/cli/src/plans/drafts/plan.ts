import { UsageError, warn } from '../../terminal/index.ts';
import { documentsBeside, findPlanFile, shown } from '../place.ts';
import { type DraftOptions, openDrafting, remarksOf, requestDraft } from './drafting.ts';
import { readFiles, saysSomething } from './files.ts';
import { offer, report } from './offer.ts';

export async function plan(options: DraftOptions): Promise<void> {
  const planFile = findPlanFile(options.file, { mayBeNew: true });
  const documents = documentsBeside(planFile);
  const remarks = remarksOf(options.message);
  const { files, leftOut } = await readFiles(planFile);
  if (!saysSomething(files.prd)) {
    throw new UsageError(
      `${shown(documents.prd)} says nothing yet. Write what you want there, or run \`bloom refine\`.`,
    );
  }
  leftOut.forEach(warn);

  const drafting = await openDrafting(planFile);
  const { reply, document } = await requestDraft(drafting, 'plan', files, remarks);
  const offered = await offer(
    drafting,
    { file: documents.plan, seen: files.plan, draft: document },
    options,
  );
  report(
    offered,
    reply,
    '`bloom refine plan` improves it, and `bloom generate` turns it into tasks.',
  );
}
