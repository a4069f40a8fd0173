import { type DraftView, type MessageView, ownersPart, type QuestionView } from '@bloom/contracts';
import type { Database } from '../database/schema.ts';
import type { ProjectEvent } from './project-events.ts';
import { loadRows, type Row, rowOf, saveRows } from './rows.ts';

/** What an event does to one row: makes it, or changes some of it. */
type Edit = { table: 'messages' | 'questions' | 'drafts'; id: string } & (
  | { make: MessageView | QuestionView | DraftView }
  | { change: Partial<QuestionView> | Partial<DraftView> }
);

function editFor({ project, id: eventId, time, event }: ProjectEvent): Edit | null {
  switch (event.type) {
    case 'MessagePosted': {
      const { author, by = null, text, question = null } = event.data;
      const make = { id: eventId, project, author, by, text, question, time };
      return { table: 'messages', id: eventId, make };
    }
    case 'QuestionAsked': {
      const { question: id, type, text, choices, task = null, document = null } = event.data;
      const { purpose, workspace = null, session = null } = event.data;
      const rules = ('permission' in purpose && purpose.permission.rules) || [];
      const asked = {
        id,
        project,
        type,
        purpose: purpose.kind,
        text,
        choices,
        task,
        workspace,
        session,
        rules,
        byAgent: purpose.kind === 'asked' && purpose.byAgent,
        ...ownersPart(event.data),
        document,
      };
      const open = { status: 'open', answer: null, answeredBy: null } as const;
      const make = { ...asked, askedBy: event.data.askedBy, askedAt: time, ...open };
      return { table: 'questions', id, make };
    }
    case 'QuestionAnswered': {
      const { question: id, answer, by: answeredBy } = event.data;
      return { table: 'questions', id, change: { status: 'answered', answer, answeredBy } };
    }
    case 'QuestionWithdrawn':
      return { table: 'questions', id: event.data.question, change: { status: 'withdrawn' } };
    case 'DraftRequested': {
      const id = event.data.draft;
      return { table: 'drafts', id, make: { id, status: 'writing', draft: null, problem: null } };
    }
    case 'DraftWritten': {
      const { draft: id, result: draft } = event.data;
      return { table: 'drafts', id, change: { status: 'written', draft } };
    }
    case 'DraftFailed': {
      const { draft: id, problem } = event.data;
      return { table: 'drafts', id, change: { status: 'failed', problem } };
    }
    default:
      return null;
  }
}

/** Messages, questions and drafts. A project's state forgets them, so they come from its events. */
export async function writeConversation(db: Database, events: readonly ProjectEvent[]) {
  const edited = new Map<Edit['table'], Map<string, Row>>();
  for (const event of events) {
    const edit = editFor(event);
    if (!edit) continue;
    const { project } = event;
    const rows = edited.get(edit.table) ?? new Map<string, Row>();
    edited.set(edit.table, rows);
    const name = `${project} ${edit.id}`;
    if ('make' in edit) {
      rows.set(name, rowOf(project, edit.id, event.place, edit.make));
      continue;
    }
    const row = rows.get(name) ?? (await loadRows(db, edit.table, project, edit.id))[0];
    if (!row) continue;
    const view = { ...(JSON.parse(row.view) as object), ...edit.change };
    rows.set(name, rowOf(project, edit.id, row.place, view));
  }
  for (const [table, rows] of edited) await saveRows(db, table, [...rows.values()]);
}
