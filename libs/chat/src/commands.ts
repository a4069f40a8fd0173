/** What people can ask for. `/help` and each service's own menu are made from this. */
export const COMMANDS = {
  new: { takes: 'idea', about: 'Start a project. Add --github owner/repo to use your own repo' },
  fix: { takes: 'what', about: "Make a small fix, with no PRD, in the active project's repo" },
  projects: { about: 'List your projects' },
  switch: { takes: 'project', about: 'Choose the project that messages go to' },
  status: { takes: 'project', optional: true, about: 'See how it stands' },
  report: { takes: 'project', optional: true, about: 'See what is proven, in one project or all' },
  check: { takes: 'project', optional: true, about: 'Run its checks on the code as it is now' },
  questions: { takes: 'project', optional: true, about: 'Show the open questions again' },
  answer: { takes: 'answer', about: 'Answer the open question. Of several, give its id first' },
  cost: { takes: 'project', optional: true, about: 'See what it has spent' },
  pause: { takes: 'project', optional: true, about: 'Stop its work' },
  resume: { takes: 'project', optional: true, about: 'Go on after a pause' },
  config: { takes: 'key value', about: 'Change a setting, or say apply to read its files again' },
  memory: {
    takes: 'action',
    optional: true,
    about: "See the repo's memory, or add, accept or remove a lesson",
  },
  hear: { takes: 'level', optional: true, about: 'Hear questions, milestones or everything' },
  bind: { takes: 'project', about: 'Give this group to one project' },
  unbind: { takes: 'project', optional: true, about: 'Take a project out of this group' },
  link: { takes: 'code', about: 'Tie your chat user to your Bloom account' },
  unlink: { about: 'Untie your chat user from your account' },
  help: { about: 'Show the commands' },
} satisfies Record<string, ChatCommand>;

export interface ChatCommand {
  takes?: string;
  optional?: boolean;
  about: string;
}
export type CommandName = keyof typeof COMMANDS;

export const commandList = Object.entries(COMMANDS) as [CommandName, ChatCommand][];

export const isCommand = (name: string): name is CommandName => Object.hasOwn(COMMANDS, name);

/** `!` serves where a service keeps `/` for itself, as in a Slack thread. */
export function readCommand(text: string): { name: string; rest: string } | undefined {
  const [, mark, typed, rest = ''] = /^([/!])([a-z]+)(?:\s+(.*))?$/is.exec(text.trim()) ?? [];
  const name = typed?.toLowerCase();
  return name && (mark === '/' || isCommand(name)) ? { name, rest } : undefined;
}
