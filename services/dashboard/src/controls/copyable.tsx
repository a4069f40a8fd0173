import { Check, Copy } from 'lucide-react';
import { useState } from 'react';

/** One click selects it all, for a page on plain HTTP, which has no clipboard. */
export function Copyable({ text }: { text: string }) {
  const [copied, setCopied] = useState('');
  return (
    <div className="row">
      <code className="copyable grow">{text}</code>
      {isSecureContext && (
        <button
          type="button"
          onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}
        >
          {copied === text ? <Check size={14} /> : <Copy size={14} />}
          {copied === text ? 'Copied' : 'Copy'}
        </button>
      )}
    </div>
  );
}
