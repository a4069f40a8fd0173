import { nameOfAccount, unlinkChatUser } from '@bloom/access';
import { type CommandName, extrasFor, literal } from '@bloom/chat';
import {
  Hearing,
  type ProjectView,
  type RepoSource,
  type RouteParams,
  type Routes,
  routes,
} from '@bloom/contracts';
import { checksOf, codeBlock, hasJoined, paragraphs, whyFixed } from '@bloom/domain';
import type { z } from 'zod';
import { roleIn } from '../access/membership.ts';
import { checkRole } from '../guard.ts';
import { read } from '../reads.ts';
import { applySettings, setSetting } from '../settings/changing.ts';
import { startProject } from '../writes/projects.ts';
import { readIdea } from './idea.ts';
import { memory } from './memory.ts';
import { about, named, ownProjects, projectById, projectMeant } from './projects.ts';
import { cost, help, projects, report, simulated, status } from './reports.ts';
import { answerCommand, openQuestions, readText } from './talk.ts';
import {
  Objection,
  type Reply,
  tellChat,
  tellProject,
  type ChatContext,
  typed,
  writeOf,
} from './context.ts';

type Handler = (context: ChatContext, words: string) => Promise<Reply | void> | Reply;

const HEARD: Record<Hearing, string> = {
  questions: "questions, and the Product Owner's replies",
  milestones: 'questions, the conversation, milestones and warnings',
  everything: "everything, each task's progress too",
};

async function showQuestions(context: ChatContext, project: ProjectView): Promise<number> {
  const { outbox, address, key, channel } = context;
  const open = await openQuestions(context, project);
  const state = await context.states.project(project.id);
  for (const { id: question, purpose: kind, ...rest } of open) {
    const asked = { ...rest, question, purpose: { kind } };
    const extras = extrasFor(context.env, state, asked);
    await outbox.ask(address, `${key} ${question}`, about(project), asked, channel, extras);
  }
  return open.length;
}

function build(context: ChatContext, words: string): Promise<void> {
  const { idea, repos, deliver } = readIdea(words);
  const message = readText(
    idea,
    `Say what to build, as in ${typed(context, 'new a recipe site')}.`,
  );
  return start(context, { message, repos, settings: deliver && { deliver } });
}

async function fix(context: ChatContext, words: string): Promise<void> {
  const { idea, repos, deliver } = readIdea(words);
  const message = readText(
    idea,
    `Say what to fix, as in ${typed(context, 'fix the wrong total')}.`,
  );
  if (deliver === 'feature')
    throw new Objection('A small fix is one task, so it cannot be delivered as a feature.');
  return start(context, { message, quick: true, repos: repos ?? [await repoMeant(context)] });
}

/** A fix is of code that exists, so with no repo named it goes where the sender's project is. */
async function repoMeant(context: ChatContext): Promise<RepoSource> {
  const id = context.repliedTo?.project ?? context.chat.active;
  const project = id ? await projectById(context, id) : undefined;
  const [repo, another] = project?.owner === context.account ? project.repos : [];
  if (!project || !repo || another) {
    throw new Objection('Say which repo to fix, with `--github acme/shop`, or `--repo` and a URL.');
  }
  const { repos } = await read(context, 'getSettings', { id: project.id });
  const { path, url, subfolder, into, setup, setupInputs, verify } =
    repos.find(({ name }) => name === repo.name) ?? {};
  const github = repo.github?.name;
  // A repo that Bloom made is known only by where it lies.
  const place = (path ?? url ?? github) ? { path, url, github } : { path: repo.path };
  return { name: repo.name, ...place, subfolder, into, setup, setupInputs, verify };
}

async function start(
  context: ChatContext,
  body: z.infer<Routes['startProject']['body']>,
): Promise<void> {
  const fixed = whyFixed(context.chat);
  if (fixed) throw new Objection(fixed.message);
  const project = await startProject(writeOf(context, body));
  const started = 'Started. Messages now go to this project.';
  const text = paragraphs(started, ...project.warnings, simulated(project));
  await context.outbox.post(context.address, context.key, { project: about(project), text });
  const data = { project: project.id, since: project.position };
  await tellChat(context, { type: 'SwitchChat', data });
}

/** Everyone in a group reads what is posted there, so only its owner brings a project to one. */
async function turnTo(
  context: ChatContext,
  words: string,
  type: 'SwitchChat' | 'BindChat',
  done: string,
) {
  if (!words) throw new Objection(`Name the project. ${typed(context, 'projects')} lists them.`);
  const project = named(context, await ownProjects(context), words);
  const isNew = !context.isPrivate && !hasJoined(context.chat, project.id);
  const role = await roleIn(context, context.account, project.id);
  if ((isNew || type === 'BindChat') && role !== 'owner') {
    throw new Objection("Only the project's owner can bring it to a group.");
  }
  if (!context.isPrivate && role === 'viewer') throw new Objection('A viewer can only read.');
  await tellChat(context, { type, data: { project: project.id } });
  await context.outbox.post(context.address, context.key, { project: about(project), text: done });
  await showQuestions(context, project);
}

const order =
  (type: 'Pause' | 'Resume', text: string): Handler =>
  async (context, words) => {
    const project = await projectMeant(context, words);
    await tellProject(context, project.id, { type, data: {} });
    return { project: about(project), text };
  };

/** A run may take many minutes, and the chat's next message must not wait for it. */
async function check(context: ChatContext, words: string): Promise<Reply> {
  const project = await projectMeant(context, words);
  if (checksOf(await read(context, 'getReport', { id: project.id })).length === 0)
    return { project: about(project), text: 'It has no checks.' };
  await tellProject(context, project.id, { type: 'RequestChecks', data: {} });
  const text = `Running its checks. ${typed(context, `report ${project.id}`)} gives the result.`;
  return { project: about(project), text };
}

async function hear(context: ChatContext, words: string): Promise<Reply> {
  const hears = Hearing.safeParse(words.toLowerCase().replace(/ only$/, '')).data;
  if (!hears) {
    const options = Hearing.options.map((option) => typed(context, `hear ${option}`)).join(', ');
    return { text: `This chat hears ${HEARD[context.chat.hears]}. Choose with ${options}.` };
  }
  const here = context.chat.projects;
  const roles = await Promise.all(
    here.map(({ project }) => roleIn(context, context.account, project)),
  );
  if (here.length > 0 && !roles.some((role) => role === 'owner' || role === 'member')) {
    throw new Objection("Only a member of this group's projects can choose what it hears.");
  }
  await tellChat(context, { type: 'SetHearing', data: { hears } });
  return { text: `This chat now hears ${HEARD[hears]}.` };
}

async function config(context: ChatContext, words: string): Promise<Reply> {
  const [, key, value] = /^(?:set\s+)?([^\s:]+):?(?:\s+(.*))?$/is.exec(words) ?? [];
  const applies = key?.toLowerCase() === 'apply';
  const setting = routes.setSetting.body.safeParse({ key, value }).data;
  if (!applies && !setting) {
    throw new Objection(`Give a key and a value, as in ${typed(context, 'config merge manual')}.`);
  }
  const project = await projectMeant(context);
  await checkRole(context, context.caller, project.id, 'owner');
  const write = { ...writeOf(context, undefined), params: { id: project.id } as RouteParams };
  const { changed, warnings } = await (setting && !applies
    ? setSetting({ ...write, body: setting })
    : applySettings(write));
  const news = changed.length > 0 ? codeBlock(changed.join('\n')) : 'No setting changed.';
  return { project: about(project), text: paragraphs(news, ...warnings.map(literal)) };
}

export const commands: Record<CommandName, Handler> = {
  new: build,
  fix,
  projects,
  status,
  report,
  check,
  cost,
  help,
  hear,
  config,
  memory,
  answer: answerCommand,
  pause: order('Pause', 'Paused.'),
  resume: order('Resume', 'Resumed.'),
  switch: (context, words) =>
    turnTo(context, words, 'SwitchChat', 'Messages now go to this project.'),
  bind: (context, words) =>
    turnTo(
      context,
      words,
      'BindChat',
      'Bound. What its members write here now goes to this project.',
    ),

  async unbind(context, words) {
    // By id alone where it can be, since the project may have been deleted.
    const project = words ? (await projectMeant(context, words)).id : context.chat.active;
    if (!project || !hasJoined(context.chat, project)) return { text: 'No project is bound here.' };
    await tellChat(context, { type: 'UnbindChat', data: { project } });
    return { text: 'Unbound. This group hears no more of that project.' };
  },

  async questions(context, words) {
    const project = await projectMeant(context, words);
    if ((await showQuestions(context, project)) > 0) return;
    return { project: about(project), text: 'No question is open.' };
  },

  // The code was redeemed before this ran, since every command needs an account.
  async link(context, words) {
    if (!words) {
      return { text: `Get a code with \`bloom link\`, and send ${typed(context, 'link CODE')}.` };
    }
    // Named, so that someone who was handed another person's code can see it.
    const account = literal(await nameOfAccount(context.log, context.account));
    const next = `Start a project with ${typed(context, 'new IDEA')}, or see ${typed(context, 'help')}.`;
    return { text: `Linked to the account of ${account}. ${next}` };
  },

  async unlink({ log, channel, user }) {
    await unlinkChatUser(log, { channel: channel.name, user });
    const listed = 'You are still heard, as the operator, because you are on the allow-list.';
    return { text: paragraphs('Unlinked.', channel.allowedUsers.includes(user) && listed) };
  },
};
