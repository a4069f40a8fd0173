import { Brain, ChevronRight, type LucideIcon, Paperclip, ScrollText, Wrench } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { TranscriptEntry } from '../api/resources.ts';
import { Markdown } from '../controls/markdown.tsx';
import { ShownMedia } from './media.tsx';
import { fieldsOf, gistOf } from './rows.ts';

interface FoldProps {
  icon: LucideIcon;
  title: string;
  gist: string;
  children: ReactNode;
}

/** What is inside is not in the page until it is opened. */
function Fold(props: FoldProps) {
  const [open, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <props.icon size={14} />
        <strong>{props.title}</strong>
        <span className="clip">{props.gist}</span>
        <ChevronRight size={14} className="turns" />
      </summary>
      {open && <dl tabIndex={0}>{props.children}</dl>}
    </details>
  );
}

const Part = ({ name, text }: { name: string; text: string }) => (
  <div>
    <dt>{name}</dt>
    <dd>
      <pre>{text || '(nothing)'}</pre>
    </dd>
  </div>
);

export function Prompt(props: { text: string; files?: string[]; note?: string }) {
  return (
    <article className="message own">
      <p className="bubble">{props.text}</p>
      {props.files?.map((file) => (
        <small key={file} className="row attached">
          <Paperclip size={12} /> <span className="clip">{file}</span>
        </small>
      ))}
      {props.note && <small>{props.note}</small>}
    </article>
  );
}

interface Props {
  entry: TranscriptEntry;
  result?: string;
  project: string;
  workspace: string;
  /** Null while it has none. */
  folder: string | null;
}

export const Entry = memo(function Entry({ entry, result, project, workspace, folder }: Props) {
  const { kind, source, text, files } = entry;
  const tool = entry.tool?.replace(/^mcp__.+?__/, '') ?? 'Tool';
  switch (kind) {
    case 'prompt':
      return <Prompt text={text} files={files} />;
    case 'text':
      return <Markdown text={text} />;
    case 'thinking':
      return (
        <details className="fold reasoning" open>
          <summary>
            <Brain size={14} /> <strong>Reasoning</strong>
            <ChevronRight size={14} className="turns" />
          </summary>
          <Markdown text={text} />
        </details>
      );
    case 'tool_call':
      return (
        <Fold icon={Wrench} title={tool} gist={gistOf(text, folder)}>
          {(fieldsOf(text) ?? [['input', text]]).map(([name, value]) => (
            <Part key={name} name={name} text={value} />
          ))}
          {result !== undefined && <Part name="result" text={result} />}
        </Fold>
      );
    case 'tool_result':
    case 'output':
      return (
        <Fold
          icon={ScrollText}
          title={kind === 'output' ? source : tool}
          gist={text.trimEnd().split('\n').at(-1) ?? ''}
        >
          <Part name="output" text={text} />
        </Fold>
      );
    case 'media':
      return <ShownMedia project={project} workspace={folder && workspace} entry={entry} />;
    case 'notice':
      return <p className="aside-note">{text}</p>;
  }
});
