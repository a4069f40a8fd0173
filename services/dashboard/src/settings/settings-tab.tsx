import { useSetUp } from '../api/reads.ts';
import { Page } from '../controls/card.tsx';
import { Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Hiding } from '../workspaces/hiding.tsx';
import { Budget } from './budget.tsx';
import { Closing } from './closing.tsx';
import { DeliverySetting, Reverting } from './delivery.tsx';
import { Members } from './members.tsx';
import { Memory } from './memory.tsx';
import { Notifications, QuietHours } from './notifications.tsx';
import { Repos } from './repos.tsx';
import { Agents, Reviewers } from './team.tsx';

export function SettingsTab() {
  const project = useCurrentProject();
  const { mayManage } = useRights(project);
  return (
    <Page narrow>
      {!mayManage && <Notice>Only the project’s owner can change these.</Notice>}
      <Loaded query={useSetUp(project.id)}>
        {({ settings, repos }) => (
          <fieldset className="settings" disabled={!mayManage}>
            <Repos sources={repos} />
            {mayManage && <Memory />}
            <Members />
            <Agents settings={settings} />
            <Reviewers settings={settings} />
            <DeliverySetting settings={settings} />
            <Budget />
            <Notifications settings={settings} />
            <QuietHours settings={settings} />
            <Hiding />
            <Reverting />
            <Closing />
          </fieldset>
        )}
      </Loaded>
    </Page>
  );
}
