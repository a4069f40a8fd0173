import { randomUUID } from 'node:crypto';
import { QuickPrompt, type QuickPromptFields, RefusalError, token } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { Records } from '../records.ts';

const MAX_PROMPTS = 100;

/** A key for each, since together they could outgrow one NATS message. */
const prompts = new Records('quick-prompts', QuickPrompt);
const prefixOf = (account: string) => `${token(account)}.`;
const keyOf = (account: string, id: string) => prefixOf(account) + token(id);

const unknown = (id: string) =>
  new RefusalError('not_found', `There is no quick prompt ${JSON.stringify(id)}.`);

/** The oldest first. */
export async function listQuickPrompts(log: EventLog, account: string): Promise<QuickPrompt[]> {
  const held = await prompts.startingWith(log, prefixOf(account));
  return [...held.values()].sort((one, other) => one.createdAt.localeCompare(other.createdAt));
}

/** Saving the same one twice keeps one. */
export async function createQuickPrompt(
  log: EventLog,
  account: string,
  { name, text }: QuickPromptFields,
): Promise<QuickPrompt> {
  const held = await listQuickPrompts(log, account);
  const same = held.find((prompt) => prompt.name === name && prompt.text === text);
  if (same) return same;
  if (held.length >= MAX_PROMPTS) {
    throw new RefusalError('conflict', `You may have ${MAX_PROMPTS} quick prompts. Delete one.`);
  }
  const id = `qp-${token(randomUUID(), 10)}`;
  const prompt = { id, name, text, createdAt: new Date().toISOString() };
  await prompts.put(log, keyOf(account, id), prompt);
  return prompt;
}

export const updateQuickPrompt = (
  log: EventLog,
  account: string,
  id: string,
  { name, text }: Partial<QuickPromptFields>,
): Promise<QuickPrompt> =>
  prompts.update(log, keyOf(account, id), (held) => {
    if (!held) throw unknown(id);
    return { ...held, name: name ?? held.name, text: text ?? held.text };
  });

export async function deleteQuickPrompt(log: EventLog, account: string, id: string): Promise<void> {
  if (!(await prompts.take(log, keyOf(account, id)))) throw unknown(id);
}
