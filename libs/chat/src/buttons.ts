import { type EventData, planChoiceLabel } from '@bloom/contracts';
import { oneLine } from '@bloom/domain';
import type { Button } from './channel.ts';
import { cut } from './text/split.ts';

/** What Slack and Discord allow. */
const MAX_BUTTONS = 25;
const MAX_LABEL = 70;

type Asked = Pick<EventData<'QuestionAsked'>, 'question' | 'type' | 'choices'> & {
  purpose: { kind: string };
};

const LABELS: Partial<Record<Asked['type'], string[]>> = {
  approval: ['Approve', 'Decline'],
  yes_no: ['Yes', 'No'],
  permission: ['Allow', 'Deny'],
};

const BY_PURPOSE: Record<string, string[]> = {
  // A no to a sign-off declines nothing: Bloom then asks what should change.
  sign_off: ['Approve', 'Not like this'],
  hosts: ['Once', 'No', 'Always for this repo'],
};

const labelsOf = ({ type, purpose }: Asked) => BY_PURPOSE[purpose.kind] ?? LABELS[type];

/** A question's id belongs to one revision of what it asks about, so a button does too. */
export const buttonsFor = (project: string, asked: Asked): Button[] =>
  asked.choices.slice(0, MAX_BUTTONS).map((text, choice) => ({
    label: cut(
      oneLine(labelsOf(asked)?.[choice] ?? planChoiceLabel(asked.purpose.kind, text) ?? text),
      MAX_LABEL,
    ),
    value: `${project}:${asked.question}:${choice}`,
  }));

export const fitOnButtons = (choices: string[]) =>
  choices.length <= MAX_BUTTONS && choices.every((choice) => choice.length <= MAX_LABEL);

export function readButton(value: string) {
  const [, project, question, choice] = /^([a-z0-9]{6,32}):([\w-]+):(\d+)$/.exec(value) ?? [];
  return project && question ? { project, question, choice: Number(choice) } : undefined;
}
