import { Brain, ChevronRight, Paperclip, ScrollText, Wrench } from 'lucide-react';
import { memo } from 'react';
import type { TranscriptEntry } from '../api/resources.ts';
import { Fold, Part } from '../controls/fold.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { ShownMedia } from './media.tsx';
import { fieldsOf, gistOf } from './rows.ts';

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
