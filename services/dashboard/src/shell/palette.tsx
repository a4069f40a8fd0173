import { Command } from 'cmdk';
import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { useProjects } from '../api/reads.ts';
import { runChecks } from '../api/writes.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Failure, Loading } from '../controls/states.tsx';
import { inWords, matches } from '../controls/wording.ts';
import { useRights } from '../project/current.ts';
import { isStopped, mayPauseOrResume, PauseDialog, setGoing } from '../project/pausing.tsx';
import { tabsOf } from '../project/project-page.tsx';
import { sectionsFor } from '../settings/settings-tab.tsx';
import { useHits } from './hits.ts';
import { chooseTheme } from './theme.tsx';

interface Props {
  /** Closes the palette, and opens this in its place. */
  onOpen: (what: 'new' | 'workspace' | null) => void;
}

type Action = [title: string, run: () => unknown];

/** Ctrl-K: finds things, and runs commands. */
export default function Palette({ onOpen }: Props) {
  const [query, setQuery] = useState('');
  const [pausing, setPausing] = useState(false);
  const { hits, searching } = useHits(query);
  const { id = '' } = useParams();
  const project = useProjects().data?.find((each) => each.id === id);
  const { mayManage } = useRights(project);
  const navigate = useNavigate();
  const close = () => onOpen(null);
  const write = useWrite((act: () => Promise<unknown>) => act(), close);
  const thenClose = (act: () => unknown) => () => {
    close();
    act();
  };
  const go = (to: string) => thenClose(() => navigate(to));

  const ofOwner: Action[] = [];
  if (project && mayManage && mayPauseOrResume(project)) {
    ofOwner.push(
      isStopped(project)
        ? [`Resume ${project.name}`, () => write.mutate(() => setGoing(project, 'resume'))]
        : [`Pause ${project.name}`, () => setPausing(true)],
    );
  }
  if (mayManage && (project?.proofCounts?.proven || project?.proofCounts?.failed)) {
    ofOwner.push([
      'Run the checks',
      () => write.mutate(() => runChecks(id).then(() => navigate(`/p/${id}/report`))),
    ]);
  }
  const actions: Action[] = [
    ['New project', () => onOpen('new')],
    ['New workspace', () => onOpen('workspace')],
    ...ofOwner,
    ...(project ? tabsOf(project) : []).map((tab): Action => [
      `Go to ${inWords(tab)}`,
      go(`/p/${id}/${tab}`),
    ]),
    ...(project && query ? sectionsFor(mayManage) : []).map(({ path, title }): Action => [
      `Settings: ${title}`,
      go(`/p/${id}/settings${path && `/${path}`}`),
    ]),
    ['Go to Home', go('/')],
    ['Go to your credentials', go('/credentials')],
    ['Go to your account', go('/account')],
    ...(['light', 'dark', 'system'] as const).map((theme): Action => [
      `Use the ${theme} theme`,
      thenClose(() => chooseTheme(theme)),
    ]),
  ];
  const commands = actions.filter(([title]) => matches(title, query));
  const isEmpty = commands.length + hits.length === 0;

  if (project && pausing) return <PauseDialog project={project} onClose={close} />;
  const found = hits.length > 0 && (
    <Command.Group heading={query ? 'Found' : 'Projects'}>
      {hits.map(({ title, where, to }, index) => (
        <Command.Item key={`${to} ${index}`} value={`${index} ${to}`} onSelect={go(to)}>
          <span className="clip">{title}</span>
          <small>{where}</small>
        </Command.Item>
      ))}
    </Command.Group>
  );
  return (
    <Dialog title="Search and commands" onClose={close}>
      <Command label="Search" shouldFilter={false} vimBindings={false}>
        <Command.Input
          data-first
          placeholder="A project, a task, a requirement or a command"
          value={query}
          onValueChange={setQuery}
        />
        <Failure error={write.error} />
        <Command.List label="Results" hidden={isEmpty}>
          {commands.length > 0 && (
            <Command.Group heading="Commands">
              {commands.map(([title, run]) => (
                <Command.Item key={title} value={title} onSelect={run}>
                  {title}
                </Command.Item>
              ))}
            </Command.Group>
          )}
          {found}
        </Command.List>
        {isEmpty && (searching ? <Loading /> : <Empty icon={SearchX} title="Nothing matches" />)}
      </Command>
    </Dialog>
  );
}
