import { z } from 'zod';
import { commandCatalogue, Hold } from '../commands.ts';
import { event } from './definition.ts';

export const accountEvents = {
  ProjectJoined: event(
    "A project counts to the account's daily budget, which it sets.",
    commandCatalogue.JoinAccount.shape,
  ),
  ProjectLeft: event('A project was deleted.', commandCatalogue.LeaveAccount.shape),
  DayBegan: event("The account's spend starts again from nothing.", { endsAt: z.string() }),
  AccountCharged: event('A project spent money.', commandCatalogue.ChargeAccount.shape),
  ExplanationCharged: event(
    'A model call for `bloom explain` was paid for. `usd` is null where its price is unknown.',
    commandCatalogue.ChargeExplanation.omit({ timezone: true }).shape,
  ),
  DailyBudgetWarned: event("80% of the day's budget is spent.", {
    project: z.string(),
    text: z.string(),
  }),
  DailyBudgetRaised: event('The owner set another budget for this day.', { usd: z.number() }),
  HoldsChanged: event("What stops the account's projects changed.", { holds: z.array(Hold) }),
};
