import { type ReactNode, useId } from 'react';

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, about, actions, children }: Props) {
  const heading = useId();
  return (
    <section className="card" aria-labelledby={heading}>
      <header>
        <div>
          <h2 id={heading}>{title}</h2>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Names and values. A fact with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** The part of a page that scrolls. */
export const Page = ({ narrow, children }: { narrow?: boolean; children: ReactNode }) => (
  <div className="page" tabIndex={0}>
    <div className={narrow ? 'column narrow' : 'column'}>{children}</div>
  </div>
);
