import type { Session, Workspace } from '../api/resources.ts';
import { keep, readKept, useKept } from '../controls/kept.ts';
import { useAttachments } from './attachments.ts';

const handedOver = new Map<string, File[]>();

/** Gives a new session's composer a prompt to send as soon as its files are copied in. */
export function handOver(session: string, text: string, files: File[]): void {
  keep(`prompt.${session}`, text);
  handedOver.set(session, files);
}

/** The prompt that is being written in a session. It outlives a reload. */
export function useDraft(workspace: Workspace, session: string) {
  const [text, setText] = useKept(`prompt.${session}`, '');
  const attachments = useAttachments(workspace, session);

  /** Prompts that did not run go before whatever has been written since. */
  function giveBack(prompts: Session['queued']) {
    const texts = prompts.map((prompt) => prompt.text);
    const paths = prompts.flatMap((prompt) => prompt.attachments);
    setText((since) => [...texts, since].filter(Boolean).join('\n\n'));
    attachments.setPaths((since) => [...new Set([...paths, ...since])]);
  }

  /** Gives the prompt that was handed over, once it is ready to send. It then leaves the draft. */
  async function takeHandedOver() {
    const files = handedOver.get(session);
    handedOver.delete(session);
    if (!files || !(await attachments.attach(files))) return;
    const text = readKept<string>(`prompt.${session}`)?.trim();
    if (!text) return;
    const prompt = { text, attachments: readKept<string[]>(`attachments.${session}`) ?? [] };
    setText('');
    attachments.setPaths([]);
    return prompt;
  }

  return { text, setText, attachments, giveBack, takeHandedOver };
}

export type Draft = ReturnType<typeof useDraft>;
