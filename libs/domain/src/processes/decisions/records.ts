import { type ChangeContent, type CommandData, mayMove, type RecordsRead } from '@bloom/contracts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { oneLine } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { repoOf } from '../../records/project/state.ts';
import { offerDocument } from '../../work/delivery/documents.ts';
import { builtOn, describeBuiltOn, onRecord, supersedingMoves } from './binding.ts';
import type { WithDecisions } from './state.ts';

export function noteRecords(
  recorder: Recorder<WithDecisions>,
  repo: string,
  { digest, records, passedOver }: RecordsRead,
): void {
  const old = recorder.state.decisions.byRepo.find((read) => read.repo === repo);
  if (digest === (old?.digest ?? '')) return;
  const known = new Map(old?.records.map((record) => [record.path, JSON.stringify(record)]));
  const changed = records.filter((record) => known.get(record.path) !== JSON.stringify(record));
  for (const { path } of records) known.delete(path);
  const inForce = onRecord(recorder.state).filter(({ status }) => status === 'accepted');
  recorder.emit('DecisionsRead', {
    repo,
    digest,
    changed,
    removed: [...known.keys()],
    ...(passedOver && { passedOver }),
  });
  tellOfSuperseded(recorder, new Set(inForce.map(({ key }) => key)));
}

/** A record may be replaced in the repo, where no draft has shown what was built on it. */
function tellOfSuperseded(
  recorder: Recorder<WithDecisions>,
  wereInForce: ReadonlySet<string>,
): void {
  const { state } = recorder;
  for (const { id, key, status, title } of onRecord(state)) {
    if (status !== 'superseded' || !wereInForce.has(key) || builtOn(state, key).length === 0)
      continue;
    notify(
      recorder,
      'milestone',
      `Decision ${id} (${oneLine(title)}) is superseded. ${describeBuiltOn(state, key)}`,
    );
  }
}

export function noteDecisions(
  recorder: Recorder<WithDecisions>,
  noted: CommandData<'NoteDecisions'>,
): void {
  const { repo, known, shelf } = noted;
  const digest = recorder.state.decisions.byRepo.find((each) => each.repo === repo)?.digest ?? '';
  if (known === digest && repoOf(recorder.state, repo)) noteRecords(recorder, repo, shelf);
}

/** For the moves that no approval makes: accepting a proposed record, and deprecating one. */
export function moveDecision(
  recorder: Recorder<WithDecisions>,
  move: CommandData<'MoveDecision'>,
): Verdict {
  const { state } = recorder;
  const { to } = move;
  const records = onRecord(state);
  const record = records.find(
    ({ id, key }) => key === move.decision || (id !== null && Number(id) === Number(move.decision)),
  );
  if (!record?.path)
    return refuse(
      'not_found',
      `No decision ${move.decision} is in the repo. See \`bloom decisions\`.`,
    );
  const { id, path, status, title, format } = record;
  if (status === to) return;
  if (format !== 'bloom') return refuse('conflict', `A person wrote ${path}, so edit it yourself.`);
  if (to === 'superseded') return refuse('invalid', 'Only a new decision supersedes one.');
  if (!mayMove(status, to))
    return refuse('conflict', `${id} is ${status}, and cannot become ${to}.`);
  const replaced = records.filter(
    (other) => other.repo === record.repo && record.supersedes.includes(other.id ?? ''),
  );
  const moves = [{ path, to }, ...supersedingMoves(replaced)];
  const content: ChangeContent = { kind: 'decision', record: null, moves };
  const subject = `Mark decision ${id} ${to}: ${oneLine(title)}`;
  offerDocument(recorder, sure(repoOf(state, record.repo), 'repo'), {
    content,
    subject,
    body: '',
    requirements: [],
  });
}
