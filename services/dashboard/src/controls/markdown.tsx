import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { inPageWords } from './page-words.ts';

/** A link that came from outside. Anything but the web or mail stays text. */
export function OutsideLink({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return <>{children}</>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const components: Components = {
  a: OutsideLink,
  // Loading an image would tell its host that the message was read, and carry data in its URL.
  img: ({ src, alt }) => <OutsideLink href={src}>Image: {alt || src}</OutsideLink>,
  h1: 'h3',
  h2: 'h4',
  h3: 'h5',
  input: ({ checked }) => (checked ? '☑' : '☐'),
  table: ({ children }) => (
    <div className="scrolls-sideways" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};
const plugins = [remarkGfm];

/** Makes elements, never HTML: markup in the text is shown as it was typed. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="prose">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

/** One of Bloom's own sentences, whose only markup is `code`. */
export const Sentence = ({ text }: { text: string }) =>
  inPageWords(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
