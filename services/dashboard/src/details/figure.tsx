import type { ReactNode } from 'react';

export const Figure = (props: {
  name: string;
  value: ReactNode;
  of?: string;
  children: ReactNode;
}) => (
  <div className="card figure" role="group" aria-label={props.name}>
    <small>{props.name}</small>
    <span>
      <strong>{props.value}</strong> {props.of && <span className="muted">of {props.of}</span>}
    </span>
    {props.children}
  </div>
);
