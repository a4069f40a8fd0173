import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from './markdown.tsx';

export function Loading() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon size={26} strokeWidth={1.5} />
      <strong>{props.title}</strong>
      {props.children && <div>{props.children}</div>}
    </div>
  );
}

export function Notice({ tone = 'quiet', children }: { tone?: Tone; children: ReactNode }) {
  const Icon = tone === 'quiet' ? Info : CircleAlert;
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon size={16} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?: () => unknown }) {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <Sentence text={error.message} />{' '}
      {retry && (
        <button type="button" className="link" onClick={() => void retry()}>
          Try again
        </button>
      )}
    </Notice>
  );
}

/** What was once read stays on the page while Bloom is away. */
export function Loaded<T>(props: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  const { data, error, refetch } = props.query;
  if (data !== undefined) return props.children(data);
  return error ? <Failure error={error} retry={refetch} /> : <Loading />;
}

export type Tone = 'quiet' | 'busy' | 'good' | 'warn' | 'bad';

export const Badge = ({ tone = 'quiet', children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
);

export function Meter(props: { value: number; max: number; label: string; tone?: Tone }) {
  const share = props.max > 0 ? Math.min(1, props.value / props.max) : 0;
  const percent = Math.round(share * 100);
  return (
    <div
      className={`meter ${props.tone ?? 'good'}`}
      role="progressbar"
      aria-label={props.label}
      aria-valuenow={percent}
    >
      <span style={{ width: `${percent}%` }} />
    </div>
  );
}
