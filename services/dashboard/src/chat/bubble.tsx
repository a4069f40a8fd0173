/** For `split`, which then gives words, a fence and its code by turns. */
const FENCED = /(?:^|\r?\n)(`{3,})[^`\n]*\n([^]*?)\r?\n\1`*[ \t]*(?=\r?\n|$)/;

/** A person's words as they were typed, but what they fenced is a block of code. */
export const Bubble = ({ text }: { text: string }) => (
  <div className="bubble">
    {text.split(FENCED).map((part, n) => {
      if (n % 3 === 1 || !part.trim()) return null;
      if (n % 3 === 0) return <p key={n}>{part.trim()}</p>;
      return (
        <pre key={n} className="output">
          {part}
        </pre>
      );
    })}
  </div>
);
