import { type ComponentType, lazy, Suspense } from 'react';
import { createBrowserRouter } from 'react-router';
import { AccountPage } from './account/account-page.tsx';
import { ChatTab } from './chat/chat-tab.tsx';
import { Page } from './controls/card.tsx';
import { Loading } from './controls/states.tsx';
import { CredentialsPage, CredentialsTab } from './credentials/credentials.tsx';
import { DecisionsTab } from './decisions/decisions-tab.tsx';
import { DetailsTab } from './details/details-tab.tsx';
import { HistoryTab } from './history/history-tab.tsx';
import { HomePage } from './home/home-page.tsx';
import { PrdTab } from './prd/prd-tab.tsx';
import { FirstTab, ProjectPage } from './project/project-page.tsx';
import { ReportTab } from './report/report-tab.tsx';
import { SettingsTab } from './settings/settings-tab.tsx';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Gate } from './shell/gate.tsx';
import { WorkflowTab } from './workflow/workflow-tab.tsx';
import { WorkspacesTab } from './workspaces/workspaces-tab.tsx';

/** A page whose libraries are large, and are fetched when it is first opened. */
function later(load: () => Promise<ComponentType>) {
  const Shown = lazy(async () => ({ default: await load() }));
  return () => (
    <Suspense
      fallback={
        <Page>
          <Loading />
        </Page>
      }
    >
      <Shown />
    </Suspense>
  );
}

const tabs = [
  { index: true, Component: FirstTab },
  { path: 'report', Component: ReportTab },
  {
    path: 'review',
    Component: later(async () => (await import('./review/review-tab.tsx')).ReviewTab),
  },
  { path: 'prd', Component: PrdTab },
  { path: 'chat', Component: ChatTab },
  { path: 'details', Component: DetailsTab },
  { path: 'workspaces', Component: WorkspacesTab },
  { path: 'workflow', Component: WorkflowTab },
  { path: 'decisions', Component: DecisionsTab },
  { path: 'history', Component: HistoryTab },
  { path: 'credentials', Component: CredentialsTab },
  { path: 'settings/:section?', Component: SettingsTab },
];

/** ingress answers these paths with the page: see `PAGES` in its dashboard.ts. */
export const router = createBrowserRouter([
  {
    Component: Gate,
    ErrorBoundary: Crashed,
    children: [
      { index: true, Component: HomePage },
      { path: 'credentials', Component: CredentialsPage },
      { path: 'account', Component: AccountPage },
      {
        path: 'p/:id',
        Component: ProjectPage,
        children: tabs.map((tab) => ({ ...tab, ErrorBoundary: Crashed })),
      },
      {
        path: 'p/:id/w/:workspace',
        Component: later(
          async () => (await import('./workspaces/workspace-page.tsx')).WorkspacePage,
        ),
        ErrorBoundary: Crashed,
      },
      { path: '*', Component: NotFound },
    ],
  },
]);
