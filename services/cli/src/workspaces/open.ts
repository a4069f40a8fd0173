import type { WorkspaceView } from '@bloom/contracts';
import { nearest } from '@bloom/settings';
import { type Client, connect } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { CliError, tell, UsageError } from '../terminal/index.ts';

/** One workspace, and the client that reaches it. */
export class OpenWorkspace {
  readonly path: { id: string; workspace: string };

  constructor(
    readonly client: Client,
    public view: WorkspaceView,
  ) {
    this.path = { id: view.project, workspace: view.id };
  }

  /** By id, else by name; an open workspace goes before archived ones of its name. */
  static async named(name: string): Promise<OpenWorkspace> {
    const client = await connect();
    const all = await client.all('listAllWorkspaces', {});
    const fold = (text: string) => text.normalize().trim().toLowerCase();
    const named = all.filter((each) => fold(each.name) === fold(name));
    const [found, other] =
      [all.filter(({ id }) => id === name), named.filter(({ archived }) => !archived), named].find(
        ({ length }) => length > 0,
      ) ?? [];
    if (!found) {
      const meant = nearest(
        name,
        all.map((each) => each.name),
      );
      const hint = meant ? `Did you mean "${meant}"?` : '`bloom workspace list` lists them.';
      throw new CliError(`No workspace is called "${name}". ${hint}`);
    }
    if (other) {
      throw new UsageError(
        `Say which "${name}", by its id: ${named.map(({ id }) => id).join(', ')}.`,
      );
    }
    return new OpenWorkspace(client, found);
  }

  async read(): Promise<WorkspaceView> {
    return (this.view = await this.client.call('getWorkspace', this.path));
  }

  /** Says what the workspace waits for meanwhile. */
  until(holds: (view: WorkspaceView) => boolean | Promise<boolean>): Promise<WorkspaceView> {
    let said: string | null = null;
    return until(this.client, this.view.project, async () => {
      const view = await this.read();
      if (await holds(view)) return view;
      if (view.waitingFor && view.waitingFor !== said) tell(view.waitingFor);
      said = view.waitingFor;
    });
  }

  /** Waits until it has its folder, or will not get one. */
  async ready(): Promise<WorkspaceView> {
    const { client, path } = this;
    const inTrouble = async () =>
      (await client.all('listQuestions', path)).some(({ purpose }) => purpose === 'trouble') &&
      !(await client.call('getProject', path)).repos.some(({ name }) => name === this.view.repo);
    const view = await this.until(
      async ({ path, archived }) => path !== null || archived || (await inTrouble()),
    );
    if (view.path !== null) return view;
    throw new CliError(view.problem ?? (await client.call('getProject', path)).waitingFor ?? '');
  }
}
