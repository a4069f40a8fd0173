type Stored = Record<string, unknown>;

/** Events that are no longer written, each with the one that it is read as. */
export const replacedEvents = new Map<string, (data: Stored) => { type: string; data: Stored }>(
  Object.entries({
    WorkspaceOpened: ({ place }: Stored) => ({ type: 'WorkspaceCut', data: { workspace: place } }),
    WorkspacePrepared: (data: Stored) => ({ type: 'SetupRan', data }),
    SessionTurnEnded: ({ workspace, session, result }: Stored) => ({
      type: 'TurnEnded',
      data: { ...(result as Stored), workspace, inSession: session },
    }),
    SessionPermitted: ({ session, ...rest }: Stored) => ({
      type: 'PermissionAnswered',
      data: { ...rest, inSession: session },
    }),
    WorkspaceSaved: ({ workspace, ...saved }: Stored) => ({
      type: 'WorkImported',
      data: { workspace, work: null, saved },
    }),
    // It did not name the branch.
    WorkspaceBranchTidied: ({ workspace, deleted }: Stored) => ({
      type: 'BranchesTidied',
      data: { workspace, deleted: [], kept: !deleted },
    }),
  }),
);
