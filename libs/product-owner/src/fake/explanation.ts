import type { Model } from '@bloom/llm';
import { labelled } from './label.ts';
import { modelThatReplies } from './model.ts';

/** Stands in for a model in `bloom explain`. It cites nothing, since it has read nothing. */
export const fakeExplainer = (): Model =>
  modelThatReplies(() => ({
    answer: labelled(
      'It reads no code, so it cannot say. `bloom doctor` says how to set up a model.',
    ),
    sources: [],
  }));
