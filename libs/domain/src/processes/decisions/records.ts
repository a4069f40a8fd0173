import { type ChangeContent, type CommandData, mayMove, type RecordsRead } from '@bloom/contracts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { oneLine } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { repoOf } from '../../records/project/state.ts';
import { offerDocument } from '../../work/delivery/documents.ts';
import { builtOn, describeBuiltOn, inForce, onRecord, supersedingMoves } from './binding.ts';
import { digestOf, type WithDecisions } from './state.ts';

export function noteRecords(recorder: Recorder<WithDecisions>, repo: string, read: RecordsRead) {
  const { records, ...about } = read;
  if (about.digest === digestOf(recorder.state, repo)) return;
  const old = recorder.state.decisions.byRepo.find((each) => each.repo === repo);
  const known = new Map(old?.records.map((record) => [record.path, JSON.stringify(record)]));
  const changed = records.filter((record) => known.get(record.path) !== JSON.stringify(record));
  for (const { path } of records) known.delete(path);
  const wereInForce = new Set(inForce(recorder.state).map(({ key }) => key));
  recorder.emit('DecisionsRead', { repo, ...about, changed, removed: [...known.keys()] });

  // A record may be replaced in the repo, where no draft has shown what was built on it.
  const { state } = recorder;
  for (const { id, key, status, title } of onRecord(state)) {
    if (status !== 'superseded' || !wereInForce.has(key) || builtOn(state, key).length === 0)
      continue;
    const text = `Decision ${id} (${oneLine(title)}) is superseded. ${describeBuiltOn(state, key)}`;
    notify(recorder, 'milestone', text);
  }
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
  const unknown = `No decision ${move.decision} is in the repo. See \`bloom decisions\`.`;
  if (!record?.path) return refuse('not_found', unknown);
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
  const repo = sure(repoOf(state, record.repo), 'repo');
  offerDocument(recorder, repo, { content, subject, body: '', requirements: [] });
}
