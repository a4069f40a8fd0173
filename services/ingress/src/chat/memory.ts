import { literal } from '@bloom/chat';
import { LessonText, type MemoryView } from '@bloom/contracts';
import { bullets, code, describeEntry, paragraphs, sectionsOf } from '@bloom/domain';
import { acceptLesson, addLesson, listMemory, removeMemory } from '../memory.ts';
import { type ChatContext, Objection, type Reply, typed, writeOf } from './context.ts';
import { about, projectMeant } from './projects.ts';

function describe({ name, entries }: MemoryView): string {
  const sections = sectionsOf(entries).map(([heading, listed]) => {
    const lines = listed.map(
      (entry) =>
        `${code(entry.id)} ${literal(`${describeEntry(entry)} (${entry.source.description})`)}`,
    );
    return `**${heading}**\n${bullets(lines)}`;
  });
  const has = sections.length > 0 ? 'has learned this' : 'has learned nothing yet';
  return paragraphs(`Bloom ${has} about ${literal(name)}.`, ...sections);
}

/** `/memory`, and `/memory add`, `accept` and `remove`. */
export async function memory(context: ChatContext, words: string): Promise<Reply> {
  const [, verb = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(words.trim()) ?? [];
  const asker = writeOf(context, undefined);
  const action = verb.toLowerCase();
  if (action === 'accept' && rest) {
    await acceptLesson(asker, rest);
    return { text: 'Accepted. It binds from now on.' };
  }
  if (action === 'remove' && rest) {
    await removeMemory(asker, rest);
    return { text: 'Removed.' };
  }
  if (action === 'add') {
    const { data: text, error } = LessonText.safeParse(rest);
    if (error) throw new Objection(`${error.issues[0]?.message}.`);
    const project = await projectMeant(context);
    const { entry } = await addLesson(asker, { project: project.id }, text);
    return { project: about(project), text: `Remembered as ${code(entry.id)}.` };
  }
  if (action) {
    const ways = ['memory', 'memory add TEXT', 'memory accept ID', 'memory remove ID'];
    throw new Objection(`Use one of ${ways.map((way) => typed(context, way)).join(', ')}.`);
  }
  if (!context.isPrivate)
    throw new Objection('Your memory holds your other projects too. Ask in a private chat.');
  const project = await projectMeant(context);
  const repos = await listMemory(asker, { project: project.id });
  return { project: about(project), text: paragraphs(...repos.map(describe)) || 'It has no repo.' };
}
