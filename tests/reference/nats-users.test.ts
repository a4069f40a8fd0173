import { natsUsers } from '@bloom/event-log';
import { expect, it } from 'vitest';

it("ships the NATS users that the code's tables give", async () => {
  await expect(natsUsers()).toMatchFileSnapshot('../../k8s/base/nats/users.conf');
});
