import { createApp } from './app.js';

const tokens = JSON.parse(process.env.NOTES_TOKENS ?? '{}');
const server = createApp({ tokens }).listen(process.env.PORT ?? 3000, '127.0.0.1', () =>
  console.log(`Listening on port ${server.address().port}`),
);
