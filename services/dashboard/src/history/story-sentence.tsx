import { Link } from 'react-router';
import type { StoryEntry } from '../api/resources.ts';
import { OutsideLink, Sentence } from '../controls/markdown.tsx';
import { useCurrentProject } from '../project/current.ts';
import { reviewAddress } from '../review/address.ts';
import { TaskLink } from '../tasks/task-link.tsx';
import type { usePeople } from './people.ts';

type Part = StoryEntry['sentence'][number];
type Mention = Exclude<Part, string>;

/** The sentence with its people named, who are then only words. */
export function withNames(sentence: Part[], nameOf: ReturnType<typeof usePeople>): Part[] {
  return sentence.map((part, index) => {
    if (typeof part === 'string' || part.kind !== 'person') return part;
    const name = nameOf(part.id, part.text);
    const isLeading = index === 0 && !name.includes('@');
    return isLeading ? name.charAt(0).toUpperCase() + name.slice(1) : name;
  });
}

export const textOf = (sentence: Part[]) =>
  sentence
    .map((part) => (typeof part === 'string' ? part : part.text))
    .join('')
    .replaceAll('`', '');

function addressOf(project: string, { kind, id, repo }: Mention): string | undefined {
  if (kind === 'commit') return repo && reviewAddress(project, { commit: id, repo });
  if (kind === 'workspace') return `/p/${project}/w/${encodeURIComponent(id)}`;
  if (kind === 'prd')
    return `/p/${project}/prd?${new URLSearchParams({ revision: id, view: 'changes' })}`;
  if (kind === 'decision' || kind === 'requirement')
    return `/p/${project}/decisions?${new URLSearchParams({ node: `${kind}:${id}` })}`;
}

function Mentioned({ mention }: { mention: Mention }) {
  const address = addressOf(useCurrentProject().id, mention);
  const { kind, id, text } = mention;
  const name = kind === 'commit' ? <code>{text}</code> : <Sentence text={text} />;
  if (kind === 'task') return <TaskLink task={id}>{name}</TaskLink>;
  if (kind === 'url') return <OutsideLink href={id}>{name}</OutsideLink>;
  return address ? <Link to={address}>{name}</Link> : name;
}

export const StorySentence = ({ sentence }: { sentence: Part[] }) =>
  sentence.map((part, index) =>
    typeof part === 'string' ? (
      <Sentence key={index} text={part} />
    ) : (
      <Mentioned key={index} mention={part} />
    ),
  );
