import {
  FilePen,
  FileText,
  FolderTree,
  Globe,
  type LucideIcon,
  Search,
  Terminal,
  Wrench,
} from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { Fold, Part } from '../controls/fold.tsx';
import { Output } from '../controls/output.tsx';
import { Badge, Loading } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import type { Call } from './calls.ts';

const EditDiff = lazy(() => import('../diffs/edit-diff.tsx'));

const LAST_LINES = { passed: 6, failed: 12 };
const MORE_LINES = 1000;
/** A minified file is one line, which would fill the screen. */
const LINE_CHARACTERS = 300;

const ICONS = new Map<string, LucideIcon>([
  ['Read', FileText],
  ['Listed', FolderTree],
  ['Searched', Search],
  ['Fetched', Globe],
]);

const Failed = ({ call }: { call: Call }) => call.failed && <Badge tone="bad">Failed</Badge>;

/** The end of what was printed, where a command says how it went. */
export function OutputEnd({ text, failed }: { text: string; failed: boolean }) {
  const [more, setMore] = useState(0);
  const lines = text.split('\n');
  const last = lines.slice(-(LAST_LINES[failed ? 'failed' : 'passed'] + more));
  const isLong = (line: string) => more === 0 && line.length > LINE_CHARACTERS;
  const shown = last.map((line) => (isLong(line) ? `${line.slice(0, LINE_CHARACTERS)}…` : line));
  const earlier = Math.min(lines.length - last.length, MORE_LINES);
  return (
    <div className="output-end">
      {(earlier > 0 || last.some(isLong)) && (
        <button className="link" onClick={() => setMore(more + MORE_LINES)}>
          Show {earlier > 0 ? count(earlier, 'earlier line') : 'whole lines'}
        </button>
      )}
      <Output text={shown.join('\n')} />
    </div>
  );
}

function Command({ call }: { call: Call & { kind: 'command' } }) {
  const [whole, setWhole] = useState(false);
  const lines = call.command.split('\n');
  const hidden = whole ? 0 : Math.max(0, lines.length - LAST_LINES.passed);
  return (
    <div className={call.failed ? 'command failed' : 'command'} role="group" aria-label="Command">
      <div className="command-line">
        <Terminal size={14} />
        <div className="grow">
          <pre>{lines.slice(0, lines.length - hidden).join('\n')}</pre>
          {hidden > 0 && (
            <button className="link" onClick={() => setWhole(true)}>
              Show {count(hidden, 'more line')}
            </button>
          )}
        </div>
        <Failed call={call} />
      </div>
      {call.output && <OutputEnd text={call.output} failed={call.failed} />}
    </div>
  );
}

function Edits({ call }: { call: Call & { kind: 'edit' } }) {
  const { verb, edits, failed, output } = call;
  return (
    <div className="edits">
      {edits.map((edit, index) => (
        <div key={index}>
          {edit.path !== edits[index - 1]?.path && (
            <div className="row edit-heading">
              <FilePen size={14} /> <strong>{verb}</strong> <span>{edit.path}</span>
              <Failed call={call} />
            </div>
          )}
          <Suspense fallback={<Loading />}>
            <EditDiff {...edit} />
          </Suspense>
        </div>
      ))}
      {failed && output && <p className="aside-note">{output}</p>}
    </div>
  );
}

/** `children` stand in for its result, where that has yet to be fetched. */
export function ToolCall({ call, children }: { call: Call; children?: ReactNode }) {
  switch (call.kind) {
    case 'command':
      return <Command call={call} />;
    case 'edit':
      return <Edits call={call} />;
    case 'plan':
      return (
        <ul className="aside-note" aria-label="Its plan">
          {call.items.map(({ text, done }, index) => (
            <li key={index}>{`${done ? '☑' : '☐'} ${text}`}</li>
          ))}
        </ul>
      );
    case 'other': {
      const { verb, gist, fields, output } = call;
      const icon = ICONS.get(verb.split(' ')[0] ?? '') ?? Wrench;
      return (
        <Fold icon={icon} title={verb} gist={gist} mark={<Failed call={call} />}>
          {fields.map(([name, value]) => (
            <Part key={name} name={name} text={value} />
          ))}
          {output === undefined ? children : <Part name="Result" text={output} />}
        </Fold>
      );
    }
  }
}
