import type { Session, Workspace } from '../api/resources.ts';
import { useKept } from '../controls/kept.ts';
import { useAttachments } from './attachments.ts';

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

  return { text, setText, attachments, giveBack };
}

export type Draft = ReturnType<typeof useDraft>;
