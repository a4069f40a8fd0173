import { CircleCheck, CircleDashed, CircleEqual, CircleX } from 'lucide-react';
import type { Proof } from '../api/resources.ts';
import { Badge, type Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';

export const PROOF_TONES: Record<Proof['status'], Tone> = {
  proven: 'good',
  unchanged: 'quiet',
  failed: 'bad',
  unproven: 'warn',
};

const ICONS = {
  proven: CircleCheck,
  unchanged: CircleEqual,
  failed: CircleX,
  unproven: CircleDashed,
};

export function ProofBadge({ status }: Pick<Proof, 'status'>) {
  const Icon = ICONS[status];
  return (
    <Badge tone={PROOF_TONES[status]}>
      <Icon size={13} /> {inWords(status)}
    </Badge>
  );
}
