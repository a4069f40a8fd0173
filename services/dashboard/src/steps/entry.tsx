import { Brain, ChevronRight, ClipboardList, Paperclip, ScrollText } from 'lucide-react';
import { memo } from 'react';
import { Bubble } from '../chat/bubble.tsx';
import { Disclosure, Fold, Part } from '../controls/fold.tsx';
import { Markdown, Sentence } from '../controls/markdown.tsx';
import { Output } from '../controls/output.tsx';
import { count } from '../controls/wording.ts';
import { ToolCall } from './call.tsx';
import { callOf, relative } from './calls.ts';
import { ShownMedia, Thumbnail } from './media.tsx';
import type { EntryRow } from './rows.ts';
import './steps.css';

const LONG_NOTICE_LINES = 8;
/** What follows this is for whoever runs Bloom's machine. The page says what to do from here. */
const CUT_OFF = 'The turn was cut off.';

export function Prompt(props: { text: string; files?: string[]; note?: string }) {
  return (
    <article className="message own">
      <Bubble text={props.text} />
      {props.files && props.files.length > 0 && (
        <ul className="row wrap end attached">
          {props.files.map((file) => (
            <li key={file}>
              <Thumbnail path={file} />
              <small className="row">
                <Paperclip size={12} /> <span className="clip">{file.split('/').at(-1)}</span>
              </small>
            </li>
          ))}
        </ul>
      )}
      {props.note && <small>{props.note}</small>}
    </article>
  );
}

const Folded = (props: { icon: typeof Brain; title: string; text: string; open?: boolean }) => (
  <Disclosure
    className="fold reasoning"
    startsOpen={props.open}
    summary={
      <>
        <props.icon size={14} /> <strong>{props.title}</strong>
        <ChevronRight size={14} className="turns" />
      </>
    }
  >
    <Markdown text={props.text} />
  </Disclosure>
);

function Note({ text }: { text: string }) {
  if (text.startsWith(`${CUT_OFF} `)) {
    return (
      <Disclosure className="aside-note" summary={CUT_OFF}>
        <Sentence text={text.slice(CUT_OFF.length + 1)} />
      </Disclosure>
    );
  }
  const [first = '', ...rest] = text.split('\n');
  if (rest.length < LONG_NOTICE_LINES) {
    return (
      <p className="aside-note">
        <Sentence text={text} />
      </p>
    );
  }
  return (
    <Disclosure className="aside-note" summary={`${first} (${count(rest.length, 'more line')})`}>
      <Output text={rest.join('\n')} />
    </Disclosure>
  );
}

/** `typed`: a person wrote its prompts. Bloom's own are long and much alike, and start folded. */
export const Entry = memo(function Entry(row: Omit<EntryRow, 'key'> & { typed?: boolean }) {
  const { entry, folder, typed } = row;
  const text = () => relative(entry.text, folder);
  switch (entry.kind) {
    case 'prompt':
      if (typed) return <Prompt text={entry.text} files={entry.files} />;
      return <Folded icon={ClipboardList} title="Instructions from Bloom" text={text()} />;
    case 'text':
      return <Markdown text={text()} />;
    case 'thinking':
      return <Folded icon={Brain} title="Reasoning" text={text()} open />;
    case 'tool_call': {
      const call = callOf(row);
      return (
        <>
          <ToolCall call={call} />
          {call.kind === 'other' && call.picture && (
            <Thumbnail path={call.picture} time={entry.time} />
          )}
        </>
      );
    }
    case 'tool_result':
      return (
        <Fold icon={ScrollText} title="Result" gist={text().split('\n', 1)[0] ?? ''}>
          <Part name="Result" text={text()} />
        </Fold>
      );
    case 'output':
      return entry.text.trim() && <Output text={text()} />;
    case 'media':
      return <ShownMedia entry={entry} />;
    case 'notice':
      return <Note text={text()} />;
  }
});
