import { nameOfAccount, unlinkChatUser } from '@bloom/access';
import { type CommandName, literal } from '@bloom/chat';
import { Hearing, type ProjectView, type RouteParams, routes } from '@bloom/contracts';
import { codeBlock, hasJoined, paragraphs, whyFixed } from '@bloom/domain';
import { roleIn } from '../access/membership.ts';
import { checkRole } from '../guard.ts';
import { applySettings, setSetting } from '../settings/changing.ts';
import { startProject } from '../writes/projects.ts';
import { readIdea } from './idea.ts';
import { about, named, ownProjects, projectMeant } from './projects.ts';
import { cost, help, projects, simulated, status } from './reports.ts';
import { answerCommand, openQuestions, readText } from './talk.ts';
import {
  Objection,
  type Reply,
  tellChat,
  tellProject,
  type Errand,
  typed,
  writeOf,
} from './errand.ts';

type Handler = (errand: Errand, words: string) => Promise<Reply | void> | Reply;

const HEARD: Record<Hearing, string> = {
  questions: "questions, and the Product Owner's replies",
  milestones: 'questions, the conversation, milestones and warnings',
  everything: "everything, each task's progress too",
};

async function showQuestions(errand: Errand, project: ProjectView): Promise<number> {
  const { outbox, address, key, channel } = errand;
  const open = await openQuestions(errand, project);
  for (const { id: question, purpose: kind, ...rest } of open) {
    const asked = { ...rest, question, purpose: { kind } };
    await outbox.ask(address, `${key} ${question}`, about(project), asked, channel);
  }
  return open.length;
}

async function start(errand: Errand, words: string): Promise<Reply | void> {
  const { idea, repos } = readIdea(words);
  const message = readText(idea, `Say what to build, as in ${typed(errand, 'new a recipe site')}.`);
  const fixed = whyFixed(errand.chat);
  if (fixed) throw new Objection(fixed.message);
  const project = await startProject(writeOf(errand, { message, repos }));
  const started = 'Started. Messages now go to this project.';
  const text = paragraphs(started, ...project.warnings, simulated(project));
  await errand.outbox.post(errand.address, errand.key, { project: about(project), text });
  const data = { project: project.id, since: project.position };
  await tellChat(errand, { type: 'SwitchChat', data });
}

/** Everyone in a group reads what is posted there, so only its owner brings a project to one. */
async function turnTo(
  errand: Errand,
  words: string,
  type: 'SwitchChat' | 'BindChat',
  done: string,
) {
  if (!words) throw new Objection(`Name the project. ${typed(errand, 'projects')} lists them.`);
  const project = named(errand, await ownProjects(errand), words);
  const isNew = !errand.isPrivate && !hasJoined(errand.chat, project.id);
  const role = await roleIn(errand, errand.account, project.id);
  if ((isNew || type === 'BindChat') && role !== 'owner') {
    throw new Objection("Only the project's owner can bring it to a group.");
  }
  if (!errand.isPrivate && role === 'viewer') throw new Objection('A viewer can only read.');
  await tellChat(errand, { type, data: { project: project.id } });
  await errand.outbox.post(errand.address, errand.key, { project: about(project), text: done });
  await showQuestions(errand, project);
}

const order =
  (type: 'Pause' | 'Resume', text: string): Handler =>
  async (errand, words) => {
    const project = await projectMeant(errand, words);
    await tellProject(errand, project.id, { type, data: {} });
    return { project: about(project), text };
  };

async function hear(errand: Errand, words: string): Promise<Reply> {
  const hears = Hearing.safeParse(words.toLowerCase().replace(/ only$/, '')).data;
  if (!hears) {
    const options = Hearing.options.map((option) => typed(errand, `hear ${option}`)).join(', ');
    return { text: `This chat hears ${HEARD[errand.chat.hears]}. Choose with ${options}.` };
  }
  const here = errand.chat.projects;
  const roles = await Promise.all(
    here.map(({ project }) => roleIn(errand, errand.account, project)),
  );
  if (here.length > 0 && !roles.some((role) => role === 'owner' || role === 'member')) {
    throw new Objection("Only a member of this group's projects can choose what it hears.");
  }
  await tellChat(errand, { type: 'SetHearing', data: { hears } });
  return { text: `This chat now hears ${HEARD[hears]}.` };
}

async function config(errand: Errand, words: string): Promise<Reply> {
  const [, key, value] = /^(?:set\s+)?([^\s:]+):?(?:\s+(.*))?$/is.exec(words) ?? [];
  const applies = key?.toLowerCase() === 'apply';
  const setting = routes.setSetting.body.safeParse({ key, value }).data;
  if (!applies && !setting) {
    throw new Objection(`Give a key and a value, as in ${typed(errand, 'config merge manual')}.`);
  }
  const project = await projectMeant(errand);
  await checkRole(errand, errand.caller, project.id, 'owner');
  const write = { ...writeOf(errand, undefined), params: { id: project.id } as RouteParams };
  const { changed, warnings } = await (setting && !applies
    ? setSetting({ ...write, body: setting })
    : applySettings(write));
  const news = changed.length > 0 ? codeBlock(changed.join('\n')) : 'No setting changed.';
  return { project: about(project), text: paragraphs(news, ...warnings.map(literal)) };
}

export const commands: Record<CommandName, Handler> = {
  new: start,
  projects,
  status,
  cost,
  help,
  hear,
  config,
  answer: answerCommand,
  pause: order('Pause', 'Paused.'),
  resume: order('Resume', 'Resumed.'),
  switch: (errand, words) =>
    turnTo(errand, words, 'SwitchChat', 'Messages now go to this project.'),
  bind: (errand, words) =>
    turnTo(
      errand,
      words,
      'BindChat',
      'Bound. What its members write here now goes to this project.',
    ),

  async unbind(errand, words) {
    // By id alone where it can be, since the project may have been deleted.
    const project = words ? (await projectMeant(errand, words)).id : errand.chat.active;
    if (!project || !hasJoined(errand.chat, project)) return { text: 'No project is bound here.' };
    await tellChat(errand, { type: 'UnbindChat', data: { project } });
    return { text: 'Unbound. This group hears no more of that project.' };
  },

  async questions(errand, words) {
    const project = await projectMeant(errand, words);
    if ((await showQuestions(errand, project)) > 0) return;
    return { project: about(project), text: 'No question is open.' };
  },

  // The code was redeemed before the errand began, since an errand needs an account.
  async link(errand, words) {
    if (!words) {
      return { text: `Get a code with \`bloom link\`, and send ${typed(errand, 'link CODE')}.` };
    }
    // Named, so that someone who was handed another person's code can see it.
    const account = literal(await nameOfAccount(errand.log, errand.account));
    const next = `Start a project with ${typed(errand, 'new IDEA')}, or see ${typed(errand, 'help')}.`;
    return { text: `Linked to the account of ${account}. ${next}` };
  },

  async unlink({ log, channel, user }) {
    await unlinkChatUser(log, { channel: channel.name, user });
    const listed = 'You are still heard, as the operator, because you are on the allow-list.';
    return { text: paragraphs('Unlinked.', channel.allowedUsers.includes(user) && listed) };
  },
};
