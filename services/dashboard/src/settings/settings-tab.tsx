import type { ComponentType } from 'react';
import { Link, Navigate, useLocation, useParams } from 'react-router';
import { useSetUp } from '../api/reads.ts';
import type { SetUp } from '../api/resources.ts';
import { Page } from '../controls/card.tsx';
import { Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Hiding } from '../workspaces/hiding.tsx';
import { Budget } from './budget.tsx';
import { Closing, Reverting } from './closing.tsx';
import { DeliverySettings } from './delivery.tsx';
import { Grants } from './grants.tsx';
import { Members } from './members.tsx';
import { Memory } from './memory.tsx';
import { Notifications, QuietHours } from './notifications.tsx';
import { Repos } from './repos.tsx';
import { Reviewers } from './reviewers.tsx';
import './settings.css';
import { Agents } from './team.tsx';

interface Section {
  /** What follows `settings` in the address. */
  path: string;
  title: string;
  cards?: ComponentType<SetUp>[];
  /** Shown to the project's owner alone. */
  ownersCards?: ComponentType<SetUp>[];
}

const SECTIONS: Section[] = [
  { path: '', title: 'General', cards: [Repos], ownersCards: [Hiding] },
  { path: 'grants', title: 'Grants', cards: [Grants] },
  { path: 'memory', title: 'Memory', ownersCards: [Memory] },
  { path: 'agents', title: 'Agents', cards: [Agents] },
  { path: 'review', title: 'Review and delivery', cards: [Reviewers, DeliverySettings] },
  { path: 'budget', title: 'Budget', cards: [Budget] },
  { path: 'notifications', title: 'Notifications', cards: [Notifications, QuietHours] },
  { path: 'members', title: 'Members', cards: [Members] },
  { path: 'closing', title: 'Revert, archive, delete', ownersCards: [Reverting, Closing] },
];

export const sectionsFor = (mayManage: boolean) =>
  SECTIONS.filter(({ cards }) => cards ?? mayManage);

export function SettingsTab() {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  const setUp = useSetUp(project.id);
  const { section: named = '' } = useParams();
  const { search } = useLocation();
  const sections = sectionsFor(mayManage);
  const current = sections.find(({ path }) => path === named);
  const addressOf = (path: string) => `/p/${project.id}/settings${path && `/${path}`}`;
  if (!current) return <Navigate to={addressOf('') + search} replace />;
  const cards = [...(current.cards ?? []), ...((mayManage && current.ownersCards) || [])];
  return (
    <Page>
      <div className="settings">
        <nav aria-label="Sections">
          {sections.map(({ path, title }) => (
            <Link
              key={path}
              to={addressOf(path)}
              aria-current={path === named ? 'page' : undefined}
            >
              {title}
            </Link>
          ))}
        </nav>
        <div key={named} className="settings-cards">
          {!mayManage && <Notice>Only the project’s owner can change these.</Notice>}
          <Loaded query={setUp}>
            {(read) => cards.map((Card, at) => <Card key={at} {...read} />)}
          </Loaded>
        </div>
      </div>
    </Page>
  );
}
