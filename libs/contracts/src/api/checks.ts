import { z } from 'zod';
import { CheckName, MAX_CHECK_CHARACTERS, proofCommands } from '../proof.ts';
import { forTester, None, write } from './route.ts';

const checks = '/api/projects/:id/checks';

export const checkRoutes = {
  addCheck: forTester(
    write(
      checks,
      'Hand in a check for a requirement',
      proofCommands.AddCheck.pick({ requirement: true }).extend({
        name: CheckName.describe("Its file's name. It replaces a check of that name."),
        text: z
          .string()
          .max(
            MAX_CHECK_CHARACTERS,
            'A check may have 200,000 characters. Have it make its own data',
          ),
        stays: z.boolean().default(false).describe('It is for behaviour that must not change.'),
      }),
    ),
  ),
  skipRequirement: forTester(
    write(
      `${checks}/skip`,
      'Say why a requirement is not checked. From the owner, this retires its checks',
      proofCommands.SkipRequirement,
    ),
  ),
  runChecks: write(`${checks}/run`, "Run the checks on the target's head", None),
} as const;
