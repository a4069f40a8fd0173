import { nameOfAccount, unlinkChatUser } from '@bloom/access';
import { type CommandName, literal } from '@bloom/chat';
import { Hearing, type ProjectView } from '@bloom/contracts';
import { hasJoined, paragraphs, whyFixed } from '@bloom/domain';
import { roleIn } from '../access/membership.ts';
import { startProject } from '../writes/projects.ts';
import { readIdea } from './idea.ts';
import { about, named, ownProjects, projectMeant } from './projects.ts';
import { cost, help, projects, simulated, status } from './reports.ts';
import { answerCommand, openQuestions, readText } from './talk.ts';
import { Objection, type Reply, tellChat, tellProject, type Turn, typed, writeOf } from './turn.ts';

type Handler = (turn: Turn, words: string) => Promise<Reply | void> | Reply;

const HEARD: Record<Hearing, string> = {
  questions: "questions, and the Product Owner's replies",
  milestones: 'questions, the conversation, milestones and warnings',
  everything: "everything, each task's progress too",
};

async function showQuestions(turn: Turn, project: ProjectView): Promise<number> {
  const { outbox, address, key, channel } = turn;
  const open = await openQuestions(turn, project);
  for (const { id: question, purpose: kind, ...rest } of open) {
    const asked = { ...rest, question, purpose: { kind } };
    await outbox.ask(address, `${key} ${question}`, about(project), asked, channel);
  }
  return open.length;
}

async function start(turn: Turn, words: string): Promise<Reply | void> {
  const { idea, repos } = readIdea(words);
  const message = readText(idea, `Say what to build, as in ${typed(turn, 'new a recipe site')}.`);
  const fixed = whyFixed(turn.chat);
  if (fixed) throw new Objection(fixed.message);
  const project = await startProject(writeOf(turn, { message, repos }));
  const started = 'Started. Messages now go to this project.';
  const text = paragraphs(started, ...project.warnings, simulated(project));
  await turn.outbox.post(turn.address, turn.key, { project: about(project), text });
  const data = { project: project.id, since: project.position };
  await tellChat(turn, { type: 'SwitchChat', data });
}

/** Everyone in a group reads what is posted there, so only its owner brings a project to one. */
async function turnTo(turn: Turn, words: string, type: 'SwitchChat' | 'BindChat', done: string) {
  if (!words) throw new Objection(`Name the project. ${typed(turn, 'projects')} lists them.`);
  const project = named(turn, await ownProjects(turn), words);
  const isNew = !turn.isPrivate && !hasJoined(turn.chat, project.id);
  const role = await roleIn(turn, turn.account, project.id);
  if ((isNew || type === 'BindChat') && role !== 'owner') {
    throw new Objection("Only the project's owner can bring it to a group.");
  }
  if (!turn.isPrivate && role === 'viewer') throw new Objection('A viewer can only read.');
  await tellChat(turn, { type, data: { project: project.id } });
  await turn.outbox.post(turn.address, turn.key, { project: about(project), text: done });
  await showQuestions(turn, project);
}

const order =
  (type: 'Pause' | 'Resume', text: string): Handler =>
  async (turn, words) => {
    const project = await projectMeant(turn, words);
    await tellProject(turn, project.id, { type, data: {} });
    return { project: about(project), text };
  };

async function hear(turn: Turn, words: string): Promise<Reply> {
  const hears = Hearing.safeParse(words.toLowerCase().replace(/ only$/, '')).data;
  if (!hears) {
    const options = Hearing.options.map((option) => typed(turn, `hear ${option}`)).join(', ');
    return { text: `This chat hears ${HEARD[turn.chat.hears]}. Choose with ${options}.` };
  }
  const here = turn.chat.projects;
  const roles = await Promise.all(here.map(({ project }) => roleIn(turn, turn.account, project)));
  if (here.length > 0 && !roles.some((role) => role === 'owner' || role === 'member')) {
    throw new Objection("Only a member of this group's projects can choose what it hears.");
  }
  await tellChat(turn, { type: 'SetHearing', data: { hears } });
  return { text: `This chat now hears ${HEARD[hears]}.` };
}

export const commands: Record<CommandName, Handler> = {
  new: start,
  projects,
  status,
  cost,
  help,
  hear,
  answer: answerCommand,
  pause: order('Pause', 'Paused.'),
  resume: order('Resume', 'Resumed.'),
  switch: (turn, words) => turnTo(turn, words, 'SwitchChat', 'Messages now go to this project.'),
  bind: (turn, words) =>
    turnTo(turn, words, 'BindChat', 'Bound. What its members write here now goes to this project.'),

  async unbind(turn, words) {
    // By id alone where it can be, since the project may have been deleted.
    const project = words ? (await projectMeant(turn, words)).id : turn.chat.active;
    if (!project || !hasJoined(turn.chat, project)) return { text: 'No project is bound here.' };
    await tellChat(turn, { type: 'UnbindChat', data: { project } });
    return { text: 'Unbound. This group hears no more of that project.' };
  },

  async questions(turn, words) {
    const project = await projectMeant(turn, words);
    if ((await showQuestions(turn, project)) > 0) return;
    return { project: about(project), text: 'No question is open.' };
  },

  // The code was redeemed before the turn began, since a turn needs an account.
  async link(turn, words) {
    if (!words) {
      return { text: `Get a code with \`bloom link\`, and send ${typed(turn, 'link CODE')}.` };
    }
    // Named, so that someone who was handed another person's code can see it.
    const account = literal(await nameOfAccount(turn.log, turn.account));
    const next = `Start a project with ${typed(turn, 'new IDEA')}, or see ${typed(turn, 'help')}.`;
    return { text: `Linked to the account of ${account}. ${next}` };
  },

  async unlink({ log, channel, user }) {
    await unlinkChatUser(log, { channel: channel.name, user });
    const listed = 'You are still heard, as the operator, because you are on the allow-list.';
    return { text: paragraphs('Unlinked.', channel.allowedUsers.includes(user) && listed) };
  },
};
