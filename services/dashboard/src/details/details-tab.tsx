import { Page } from '../controls/card.tsx';
import { TasksCard } from '../tasks/tasks-card.tsx';
import { Caveats } from './caveats.tsx';
import { Coverage } from './coverage.tsx';
import { Glance } from './glance.tsx';
import { Milestones } from './milestones.tsx';
import { Spend } from './spend.tsx';
import { WholeChange } from './whole-change.tsx';

export function DetailsTab() {
  return (
    <Page>
      <Glance />
      <Caveats />
      <TasksCard />
      <WholeChange />
      <div className="pair">
        <Milestones />
        <Spend />
      </div>
      <Coverage />
    </Page>
  );
}
